# shellcheck shell=sh
# Arguments: SECONDS PORT|"" PYTHON_CLIENT. Calls of its functions follow it.
# Prints rows of "reply", the request's number, alone|together, the status and the answer in
# base64; then one of "end", how, and a detail. The end of the server's log goes to standard error.
deadline=$(($(date +%s) + $1))
port=$2
python_client=$3
work=$(mktemp -d 2>/dev/null || mktemp -d -p /dev/shm) || exit
trap 'rm -rf "$work"' EXIT

give_up() {
  echo "$1" >&2
  exit 1
}

conclude() {
  if [ -s "$work/ended" ]; then set -- died "$(cat "$work/ended")"; fi
  # A truncated secret could not be redacted, so drop the partial first word.
  [ ! -e "$work/log" ] || { echo && cat "$work/log"; } | tail -c 3000 | sed '1s/^[^ ]*//' >&2
  printf 'end\t%s\t%s\n' "$1" "${2-}"
  exit 0
}

# Arguments: COUNT PATTERN. A server on too few cards could take minutes to say so.
need_nodes() {
  found=0
  for node in $2; do
    [ ! -c "$node" ] || found=$((found + 1))
  done
  [ "$found" -ge "$1" ] || conclude cards
}

is_taken() {
  cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | grep -q ":$(printf %04X "$1") [0:]* 0A "
}

start() {
  [ $# -gt 0 ] || give_up 'there is no entrypoint to start. Give the check "run"'
  command -v curl >/dev/null || command -v python3 >/dev/null ||
    give_up "sending requests needs curl or python3 in the image"
  # The network is the machine's, so another server could answer instead of this one.
  [ -z "$port" ] || ! is_taken "$port" || give_up "something else listens on port $port"
  while [ -z "$port" ] || is_taken "$port"; do
    port=$((20000 + $(od -An -N2 -tu2 /dev/urandom) % 10000))
  done
  {
    PORT=$port "$@" >"$work/log" 2>&1
    echo $? >"$work/ended"
  } >/dev/null 2>&1 &
}

# Arguments: FILE PATH BODY. Writes the answer to the file, and prints the status or "none".
send() {
  left=$((deadline - $(date +%s)))
  [ "$left" -gt 0 ] || left=1
  : >"$1"
  if command -v curl >/dev/null; then
    status=$(curl -q -s -g --noproxy '*' -m "$left" -o "$1" -w '%{http_code}' \
      ${3:+-H 'Content-Type: application/json' --data-raw "$3"} "http://localhost:$port$2")
  else
    status=$(python3 -c "$python_client" "$port" "$2" "$3" "$left" "$1" 2>/dev/null)
  fi || status=none
  echo "$status"
}

# Arguments: STATUS|any PATH BODY
await() {
  while :; do
    last=$(send "$work/ready" "$2" "$3")
    [ ! -s "$work/ended" ] || conclude died
    [ "$last" != "$1" ] || return 0
    [ "$1" != any ] || [ "$last" = none ] || return 0
    [ "$(date +%s)" -lt "$deadline" ] || conclude unready "$last"
    sleep 0.3 2>/dev/null || sleep 1
  done
}

report() {
  [ "$(wc -c <"$3")" -le 1000000 ] || give_up "an answer is larger than the limit of 1 MB"
  printf 'reply\t%s\t%s\t%s\t%s\n' "$1" "$2" "$(cat "$3.status")" "$(base64 <"$3" | tr -d '\n')"
}

# Arguments: NUMBER CONCURRENCY PATH BODY
ask() {
  send "$work/alone" "$3" "$4" >"$work/alone.status"
  report "$1" alone "$work/alone"
  [ "$2" -gt 1 ] || return 0
  (
    for each in $(seq "$2"); do send "$work/$each" "$3" "$4" >"$work/$each.status" & done
    wait
  )
  for each in $(seq "$2"); do report "$1" together "$work/$each"; done
}
