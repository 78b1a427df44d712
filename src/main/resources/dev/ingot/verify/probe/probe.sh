# shellcheck shell=sh
# Runs fragments one after another, each isolated from the others. Arguments: MARK.
# It is followed by one "fragment" call for each, and prints for each:
#   MARK begin, MARK stdout, the output, MARK stderr, the errors, MARK end STATUS|timeout|killed
mark=$1

# An image may set a PATH without the basic tools. Its fragments still get that PATH.
given_path=${PATH-}
PATH=/usr/bin:/bin:$PATH
for tool in head mktemp rm sleep; do
  command -v $tool >/dev/null || {
    echo "cannot run checks without $tool" >&2
    exit 1
  }
done
shell=$(command -v sh)
setsid=$(command -v setsid) # With it, a fragment has a process group to itself.
scratch=$(mktemp -d 2>/dev/null || mktemp -d -p /dev/shm) || exit 1
files=$scratch/none

stop_fragment() {
  [ -s "$files.pid" ] && read -r job <"$files.pid" && : >"$files.pid" &&
    { kill -9 "-$job" || kill -9 "$job"; } 2>/dev/null
}

trap 'stop_fragment; kill -9 ${timer-} 2>/dev/null; rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT PIPE TERM

run_fragment() {
  # shellcheck disable=SC2086 # Without setsid this must expand to nothing.
  PATH=$given_path $setsid "$shell" "$files.sh" </dev/null 2>&3 3>&- &
  echo $! >"$files.pid"
  wait $!
  echo $? >"$files.status"
  stop_fragment # What it left in the background would keep the pipes open.
}

# Prints a file and empties it, with as few processes as that takes.
print_file() {
  if [ -s "$1" ] || [ ! -e "$1" ]; then
    head -c "$limit" "$1" || ending=killed
    true >"$1"
  fi
}

# Arguments: NUMBER SECONDS LIMIT_IN_BYTES SCRIPT
fragment() {
  files=$scratch/$1
  limit=$3
  printf '%s\n' "$4" >"$files.sh" || exit 1
  printf '\n%s begin\n' "$mark"

  sleep "$2" >/dev/null 2>&1 &
  timer=$!
  {
    # Past the limit, head exits, and the broken pipe stops the output.
    { run_fragment | head -c "$limit" >"$files.out" 3>&- || : >"$files.lost"; } 3>&1 2>/dev/null |
      head -c "$limit" >"$files.err"
    : >"$files.done"
    kill -9 $timer
  } </dev/null >/dev/null 2>&1 &

  ending=killed
  if wait $timer 2>/dev/null; then
    stop_fragment
    sleep 1 # Lets head write what it has.
    ending=timeout
  elif [ -e "$files.done" ] && [ ! -e "$files.lost" ] && [ -s "$files.status" ]; then
    read -r ending <"$files.status"
  else
    stop_fragment
  fi
  timer=

  printf '\n%s stdout\n' "$mark"
  print_file "$files.out"
  printf '\n%s stderr\n' "$mark"
  print_file "$files.err"
  printf '\n%s end %s\n' "$mark" "$ending"
}
