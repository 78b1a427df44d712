# shellcheck shell=sh
# Arguments: SECONDS UNIT... Waits that long for the boot to end, and prints rows with the outcome.
export LC_ALL=C SYSTEMD_COLORS=0
timeout "$1" systemctl is-system-running --wait >/dev/null
shift
state=$(systemctl is-system-running)
printf 'state\t%s\n' "$state"
[ "$state" = running ] || systemctl list-jobs --no-legend --full | sed -nE 's/^ *[0-9]+ +([^ ]+) +start +running.*/job\t\1/p'

# systemd never reports a unit in a restart loop as failed.
failed=$(systemctl list-units --state=failed,auto-restart --plain --no-legend --full) || exit
printf '%s\n' "$failed" | while read -r unit _; do
  [ -n "$unit" ] || continue
  printf 'failed\t%s\n' "$unit"
  journalctl -b -o cat -n 5 -u "$unit" 2>/dev/null | while IFS= read -r line; do
    printf 'log\t%s\t%s\n' "$unit" "$line"
  done
done

for unit; do
  facts=$(systemctl show -p LoadState -p ActiveState -p ConditionTimestampMonotonic -p ConditionResult \
    -p AssertResult -p InactiveExitTimestampMonotonic -- "$unit") || exit
  printf 'unit\t%s\t%s\n' "$unit" "$(echo "$facts" | tr '\n' ' ')"
done
printf 'end\twhole\n'
