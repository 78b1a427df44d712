# shellcheck shell=sh
# cache.sh DIRECTORY LIMIT_KB COMMAND...
# Runs a step with $INGOT_DOWNLOADS naming a directory that the engine keeps between builds.
cache=$1 limit=$2
shift 2

INGOT_DOWNLOADS=$cache "$@"
status=$?

# Evict the oldest files first.
find "$cache" -type f -printf '%C@ %k %p\n' 2>/dev/null | sort -rn | {
  total=0
  while read -r _ size file; do
    total=$((total + size))
    [ "$total" -le "$limit" ] || rm -f "$file"
  done
}
exit "$status"
