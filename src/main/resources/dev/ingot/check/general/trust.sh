# shellcheck shell=sh
# Arguments: RED_HAT_BUNDLE DEBIAN_BUNDLE VARIABLE...
# Prints a row for the system and for each variable: "uses", who, N|unset|unreadable, the path.
# Each line of a file follows "fileN". The system's bundle is file 0, and is printed once.
system=$1
[ -e "$system" ] || system=$2
shift 2
number=0

uses() {
  if [ -z "$2" ]; then
    state='unset'
  elif [ ! -f "$2" ] || [ ! -r "$2" ]; then
    state=unreadable
  elif [ "$1" != system ] && [ "$(readlink -f "$2")" = "$(readlink -f "$system")" ]; then
    state=0
  else
    state=$number
    sed "s/^/file$number	/" <"$2" || exit
    echo
  fi
  number=$((number + 1))
  printf 'uses\t%s\t%s\t%s\n' "$1" "$state" "$2"
}

uses system "$system"
for name; do
  uses "$name" "$(printenv "$name")"
done
