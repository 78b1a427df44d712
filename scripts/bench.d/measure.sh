# shellcheck shell=bash disable=SC2154 # scripts/bench sets the variables.
# A row is a file, rows/ORDER-NAME.sh, which is sourced in a subshell, in the directory $work. For each
# side it defines a function that prepares the run and then calls "timed" once. Then it calls "compare".

# Runs a command, and shows its output only if it fails.
quietly() {
  "$@" >"$work/output" 2>&1 </dev/null || die "Failed: $*"$'\n'"$(tail -n 30 "$work/output")"
}

# Starts a server, which ends with the bench. Arguments: LOG COMMAND...
serve() {
  "${@:2}" >"$1" 2>&1 </dev/null &
  echo $! >>"$work/servers"
}

stop_servers() {
  [[ ! -f $work/servers ]] || xargs kill <"$work/servers" 2>/dev/null || true
}

# Calls a function, unless an earlier row has.
once() {
  if [[ ! -e $work/made-$1 ]]; then
    "$1"
    touch "$work/made-$1"
  fi
}

loopback_bytes() {
  awk -F "[: ]+" '$2 == "lo" { print $3 }' /proc/net/dev
}

# Records a program's time, the peak memory of its largest process, and the bytes on loopback.
timed() {
  local bytes start end
  sync -f "$work"
  bytes=$(loopback_bytes) start=${EPOCHREALTIME/./}
  quietly /usr/bin/time -f %M -o "$work/memory" "$@"
  end=${EPOCHREALTIME/./}
  echo "$((end - start)) $(($(<"$work/memory") * 1024)) $(($(loopback_bytes) - bytes))" >>"$samples"
}

# Runs the two sides in turn, and adds a line to the table.
# Arguments: WORK OUR-FUNCTION [PEER PEER-FUNCTION]
compare() {
  local run
  : >"$work/ours" && : >"$work/peer"
  for ((run = 0; run < repeats; run++)); do
    samples=$work/ours "$2"
    (($# == 2)) || samples=$work/peer "$4"
  done
  awk -v work="$1" -v peer="${3-}" "$table_line" \
    <(sort -n "$work/ours") <(sort -n "$work/peer") | tee -a "$work/table" >&2
}

# Adds a line that compares two sizes. Arguments: WORK BYTES PEER PEER-BYTES
compare_bytes() {
  awk -v work="$1" -v ours="$2" -v peer="$3" -v theirs="$4" \
    'BEGIN { printf "| %s | | %s | | %.3f | | %.1f MB / %.0f MB |\n", work, peer, ours / theirs, ours / 1e6, theirs / 1e6 }' |
    tee -a "$work/table" >&2
}

# shellcheck disable=SC2016 # It is awk.
table_line='
  function median(side) { return (time[side, int((runs[side] + 1) / 2)] + time[side, int(runs[side] / 2) + 1]) / 2 }
  function figure(x) { return sprintf(x < 0.1 ? "%.3f" : x < 10 ? "%.2f" : "%.1f", x) }
  function seconds(side) { return figure(median(side)) " (" figure(time[side, 1]) "–" figure(time[side, runs[side]]) ")" }
  function amount(n) { return n < 1e6 ? sprintf("%.0f kB", n / 1e3) : sprintf(n < 1e7 ? "%.1f MB" : "%.0f MB", n / 1e6) }
  {
    side = NR == FNR ? "ours" : "peer"
    time[side, ++runs[side]] = $1 / 1e6
    if ($2 > memory[side]) memory[side] = $2
    if ($3 > moved[side]) moved[side] = $3
  }
  END {
    printf "| %s | %s | ", work, seconds("ours")
    if (peer == "") printf "| | | "
    else printf "%s | %s | %s | ", peer, seconds("peer"), figure(median("ours") / median("peer"))
    printf "%s | ", amount(memory["ours"])
    printf "%s%s |\n", amount(moved["ours"]), (moved["peer"] ? " / " amount(moved["peer"]) : "")
  }'

print_table() {
  echo "| Work | Ingot, s | Peer | Peer, s | Ratio | Peak memory | Moved: Ingot / peer |"
  echo "|---|---|---|---|---|---|---|"
  cat "$work/table"
  printf '\n%s cores of %s; %s; Java %s; an image of %s MB; %s runs a side.\n' "$(nproc)" \
    "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo)" "$(podman --version)" \
    "$("$java" --version | sed -n '1s/^[^ ]* \([^ ]*\).*/\1/p')" "$size" "$repeats"
}
