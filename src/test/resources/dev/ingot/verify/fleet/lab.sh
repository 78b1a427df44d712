# shellcheck shell=sh
# Prepares new network and mount namespaces, prints its process id, and keeps them alive.
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, Slurm's getaddrinfo fails.
mount -t tmpfs -o mode=755 lab /run
echo $$ >&2
exec sleep infinity
