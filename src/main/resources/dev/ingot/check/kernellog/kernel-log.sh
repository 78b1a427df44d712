# shellcheck shell=sh
# Prints "ingot-log dmesg" or "ingot-log journal", and then lines, for each log that it read.
#   all                 dmesg; and unless it goes back to the boot, the journal
#   tail COUNT          the end of each
#   since TEXT SECOND   dmesg; and unless TEXT is still in it, the journal from that Unix time

# The file has no name, so that nothing is left behind if this shell is killed.
file=$(mktemp 2>/dev/null || mktemp -p /dev/shm) || exit
exec 3>"$file"
rm -f "$file"
log=/proc/self/fd/3

# Arguments: NAME FILTER COMMAND... What a command printed before it failed is not a complete log.
show() {
  name=$1 filter=$2
  shift 2
  "$@" >$log || return
  printf '\ningot-log %s\n' "$name"
  $filter $log || exit
}

# shellcheck disable=SC2317 # It is called through show.
journal() {
  journalctl -k -q --no-pager -o short-unix "$@"
}

case $1 in
  all)
    { show dmesg cat dmesg && grep -q 'Linux version ' $log; } || show journal cat journal
    ;;
  tail)
    show dmesg "tail -n $2" dmesg
    show journal "tail -n $2" journal -n "$2"
    ;;
  since)
    show dmesg cat dmesg && [ -n "$2" ] && grep -Fq -e "$2" $log && exit
    # When journald falls behind a flood it says so, though not among the kernel's messages.
    show journal cat journal ${3:+"--since=@$3"} && echo &&
      journalctl -b -q --no-pager ${3:+"--since=@$3"} MESSAGE_ID=e9bf28e6e834481bb6f48f548ad13606 |
      grep 'Missed [0-9]* kernel messages'
    ;;
esac
exit 0
