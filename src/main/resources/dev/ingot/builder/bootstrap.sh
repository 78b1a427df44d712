#!/bin/sh
# bootstrap.sh make SUITE ARCHITECTURE TAR    Works in $TMPDIR.
# bootstrap.sh clean                          Removes what a killed run left there.
set -eu

if [ "$1" = clean ]; then
  # An unprivileged run's files belong to the user's subordinate ids.
  rm -rf "$TMPDIR"/mmdebstrap.* || mmdebstrap --unshare-helper rm -rf "$TMPDIR"/mmdebstrap.*
  exit
fi

# Those ids must be able to enter it.
chmod 711 "$TMPDIR"
# shellcheck disable=SC2016 # The hook's $1 is the new system.
set -- mmdebstrap --variant=apt --skip=output/dev --architectures="$3" \
  --customize-hook='rm -f "$1/etc/resolv.conf" "$1/etc/hostname"' "$2" "$4"

# In a separate namespace, root's mounts disappear with the process, however it ends. If root cannot
# create a namespace, it cannot mount either.
if [ "$(id -u)" = 0 ] && unshare --mount true 2>/dev/null; then
  set -- unshare --mount "$@"
fi
exec "$@"
