#!/bin/sh
# disk.sh DIRECTORY DISK UNIT_NAME UNIT_TEXT    Makes an ext4 disk of the tar on standard input.
set -eu
PATH=$PATH:/usr/sbin:/sbin
cd "$1"
umask 022
mkdir root
# An engine leaves these, and systemd would mistake the VM for a container.
tar -xp -C root --numeric-owner --xattrs --xattrs-include=security.capability --anchored \
  --exclude=.dockerenv --exclude='run/*' --exclude='dev/*'
cat >/dev/null
# Under fakeroot, only a chmod makes a file readable that has no permissions, as /etc/shadow may.
find root -type f ! -perm -400 -exec chmod +0 {} +

# The file is sparse, so room to spare costs nothing.
kilobytes=$(du -sk --apparent-size root | cut -f 1)
files=$(find root -printf . | wc -c)
mke2fs -q -t ext4 -O ^has_journal -b 4096 -N $((files + 65536)) -d root "$2" \
  $((kilobytes + kilobytes / 8 + files * 5 + 4194304))k
rm -rf root

# Written into the disk, where no link in the image can lead to a file of this machine.
printf '%s' "$4" >"$3"
printf 'cd /usr/lib/systemd/system\nwrite %s %s\n' "$3" "$3" | debugfs -w -f - "$2" >/dev/null
