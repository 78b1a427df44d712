# shellcheck shell=sh
# Arguments: PATH [content]. Prints "missing", or the kind and mode and then perhaps the content.
if [ ! -e "$1" ]; then
  # A file behind a folder that this user cannot enter only seems to be missing.
  folder=$1
  while [ -n "$folder" ] && [ ! -e "$folder" ]; do folder=${folder%/*}; done
  if [ -d "$folder" ] && [ ! -x "$folder" ]; then
    echo "no permission to enter $folder" >&2
    exit 1
  fi
  echo missing
elif [ -f "$1" ]; then
  stat -L -c 'file %a' "$1" && if [ -n "$2" ]; then cat "$1"; fi
else
  stat -L -c 'other %a' "$1"
fi
