# shellcheck shell=sh
# Runs in the VM. For each line "SIZE END" it runs the script that follows, and then prints END.
port=/dev/virtio-ports/dev.ingot.agent
until [ -e $port ]; do sleep 1; done
exec 3<>$port
while read -r size end <&3; do
  head -c "$size" <&3 >/run/ingot-script
  sh /run/ingot-script </dev/null >&3 3>&-
  printf '\n%s' "$end" >&3
done
