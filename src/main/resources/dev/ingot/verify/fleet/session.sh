# shellcheck shell=sh
# Runs programs one after another for as long as standard input stays open. Arguments: MARK.
# Calls of "run" follow it. Each prints the program's output, and then one marker line:
#   MARK exit THE END OF ITS ERRORS STATUS
mark=$1

# srun brings the login node's variables along, and rootless Podman fails on a missing directory.
[ -d "${XDG_RUNTIME_DIR-}" ] || unset XDG_RUNTIME_DIR

# Arguments: INPUT ON_DISCONNECT PROGRAM...
# The program's input stays open until a line arrives, or the connection is lost.
run() {
  input=$1 on_disconnect=$2
  shift 2
  {
    printf '%s\n' "$input"
    read -r _ || {
      exec >/dev/null 2>&1
      eval "$on_disconnect"
    }
  } | {
    ending=$({
      "$@" 2>&1 >&3 3>&-
      printf '\n%s' $?
    } | PATH=/usr/bin:/bin:$PATH tail -c 2000)
    set -f
    # shellcheck disable=SC2086 # Splitting into words joins the lines, with no extra process.
    set -- $ending
    printf '\n%s exit %s\n' "$mark" "$*"
  } 3>&1
}

# Tells Ingot that the login is over.
printf '\n%s exit 0\n' "$mark"
