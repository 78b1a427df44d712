# shellcheck shell=sh
# Arguments: pairs of library|list and a pattern.
# Prints rows: "missing" or "empty" and a name, or "ldd" lines and a "status" for each library.
export LC_ALL=C
command -v ldd >/dev/null || {
  echo "the image has no ldd" >&2
  exit 1
}

# Finds a soname as the loader would.
locate() (
  IFS=:
  for directory in ${LD_LIBRARY_PATH-}; do
    [ -e "$directory/$1" ] && echo "$directory/$1" && exit
  done
  PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null | while IFS=' 	' read -r name rest; do
    [ "$name" = "$1" ] && echo "${rest##*=> }" && break
  done
)

library() {
  case $1 in
    /*) file=$1 ;;
    *) file=$(locate "$1") ;;
  esac
  if [ ! -f "$file" ]; then
    printf 'missing\t%s\n' "$1"
    return
  fi
  [ -r "$file" ] || unreadable "$file"
  output=$(ldd "$file" 2>&1)
  printf 'status\t%s\t%s\n' "$file" $?
  printf '%s\n' "$output" | while read -r line; do printf 'ldd\t%s\t%s\n' "$file" "$line"; done
}

list() {
  if [ ! -f "$1" ]; then
    printf 'missing\t%s\n' "$1"
    return
  fi
  [ -r "$1" ] || unreadable "$1"
  read -r named <"$1"
  if [ -n "$named" ]; then library "$named"; else printf 'empty\t%s\n' "$1"; fi
}

unreadable() {
  echo "no permission to read $1" >&2
  exit 1
}

IFS= # Patterns expand, and are not split at spaces.
while [ $# -gt 0 ]; do
  for match in $2; do
    if [ "$1" = list ]; then list "$match"; else library "$match"; fi
  done
  shift 2
done
