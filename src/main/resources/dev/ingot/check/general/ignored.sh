# shellcheck shell=sh
# Goes before a user's script, joined into one line so that the script's line numbers stay right.
# Arguments: STATUS STOP_IF_MISSING REPORT_OTHERS COMMAND. Status 141 is a pipe's reader leaving.
trap 'exit 127' USR1
_ingot_ignored() {
  [ "$1,$2" != 127,true ] || printf 'ingot: a program was not found in: %s\n' "$4" >&2
  [ "$1,$2" != 127,true ] || kill -USR1 $$
  case $1,$2,$3 in 0,* | 141,* | 127,true,* | *,false) return "$1" ;; esac
  printf 'ingot: status %s from: %s\n' "$1" "$4" >&2
  return "$1"
}
