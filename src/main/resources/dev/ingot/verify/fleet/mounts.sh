# shellcheck shell=sh
# Fails unless every argument exists. Docker would create a directory, and a check would find a mount.
for source; do
  [ -e "$source" ] || {
    printf '%s\n' "--mount: $source does not exist on this machine" >&2
    exit 1
  }
done
