# shellcheck shell=sh
# Arguments: PATH [content]. Prints "missing", or the kind and mode and then perhaps the content.
if [ ! -e "$1" ]; then
  # A file behind a directory that this user cannot enter only seems to be missing.
  directory=$1
  while [ -n "$directory" ] && [ ! -e "$directory" ]; do directory=${directory%/*}; done
  if [ -d "$directory" ] && [ ! -x "$directory" ]; then
    echo "no permission to enter $directory" >&2
    exit 1
  fi
  echo missing
elif [ -f "$1" ]; then
  stat -L -c 'file %a' "$1" && if [ -n "$2" ]; then cat "$1"; fi
else
  stat -L -c 'other %a' "$1"
fi
