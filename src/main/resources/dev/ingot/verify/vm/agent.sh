# shellcheck shell=sh
# Runs in the VM. For each line "SIZE MARK" it runs the script that follows, and then prints
# "MARK exit STATUS".
port=/dev/virtio-ports/dev.ingot.agent
until [ -e $port ]; do sleep 1; done
exec 3<>$port
while read -r size mark <&3; do
  head -c "$size" <&3 >/run/ingot-script
  sh /run/ingot-script </dev/null >&3 3>&-
  printf '\n%s exit %s\n' "$mark" $? >&3
done
