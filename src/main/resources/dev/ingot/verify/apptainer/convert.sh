# shellcheck shell=sh
# Converts an image to Apptainer's format, unless that was done before. Arguments: NAME [SOURCE]
# Prints a row of: "apptainer", this user's id, the file. With no SOURCE, the file may be "-".
fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

command -v apptainer >/dev/null || fail "cannot run the image: no apptainer is on PATH"
directory=${APPTAINER_CACHEDIR:-$HOME/.apptainer}/ingot
file=$directory/$1.sif

if [ ! -s "$file" ] && [ -n "${2-}" ]; then
  mkdir -p "$directory" || exit
  # The nodes of a cluster share a home directory, so one converts for all. Locks may not work there.
  exec 9>>"$directory/$1.lock"
  flock 9 2>/dev/null
  if [ ! -s "$file" ]; then
    partial=$(mktemp "$directory/$1.XXXXXX") || exit
    if ! errors=$(apptainer --quiet build --force --disable-cache "$partial" "$2" 2>&1); then
      rm -f "$partial"
      fail "apptainer cannot pull the image: $(printf '%s\n' "$errors" | tail -n 1)"
    fi
    mv "$partial" "$file" || exit
  fi
fi
if [ -s "$file" ]; then touch "$file"; else file=-; fi
printf 'apptainer\t%s\t%s\n' "$(id -u)" "$file"
