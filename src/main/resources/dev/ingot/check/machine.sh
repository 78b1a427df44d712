# shellcheck shell=sh disable=SC2154 # The vendor's facts are assigned above.
list_cards
list_nodes

# Prints rows of: "state", address, what the driver says of the card. Only Gaudi's says anything.
for node in $card_nodes; do
  device=/sys/class/accel/${node##*/}/device
  { read -r state <"$device/status"; } 2>/dev/null || continue
  { read -r address <"$device/pci_addr"; } 2>/dev/null || address=$node
  printf 'state\t%s\t%s\n' "$address" "$state"
done

# Root can raise a hard limit only outside a user namespace, and with CAP_SYS_RESOURCE (bit 24).
if grep -qs ' 4294967295$' /proc/self/uid_map &&
  grep -qs '^CapBnd:.*[13579bdf]......$' /proc/self/status; then
  printf 'limits\traisable\n'
fi
