# shellcheck shell=sh
# Runs programs one after another for as long as standard input stays open. Arguments: MARK.
# Calls of "run" follow it. Each is answered with the program's output, and then:
#   MARK said, the end of its errors, its exit status, MARK over
mark=$1

# srun brings the login node's variables along, and rootless Podman stops at a missing folder.
[ -d "${XDG_RUNTIME_DIR-}" ] || unset XDG_RUNTIME_DIR

# Arguments: INPUT ON_LOSS PROGRAM...
# The program's input stays open until a line arrives, or the connection is lost.
run() {
  input=$1 on_loss=$2
  shift 2
  {
    printf '%s\n' "$input"
    read -r _ || {
      exec >/dev/null 2>&1
      eval "$on_loss"
    }
  } | {
    said=$({
      "$@" 2>&1 >&3 3>&-
      printf '\n%s' $?
    } | PATH=/usr/bin:/bin:$PATH tail -c 2000)
    printf '\n%s said\n%s\n%s over\n' "$mark" "$said" "$mark"
  } 3>&1
}
