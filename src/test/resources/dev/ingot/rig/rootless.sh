# shellcheck shell=sh
# Runs a command as a user who has subordinate ids, in a mount namespace of its own.
# Arguments: DIRECTORY CHECKOUT UID EXTRA_GROUP COMMAND...
directory=$1 checkout=$2 user=$3 group=$4
shift 4
mkdir -p "$directory/checkout" "$directory/user"
echo "$user:200000:65536" >"$directory/ids"
chown "$user" "$directory" "$directory/user"
chown -R "$user" .
mount --bind "$directory/ids" /etc/subuid
mount --bind "$directory/ids" /etc/subgid
mount --bind "$checkout" "$directory/checkout" # Its parents may be closed to that user.
exec setpriv --reuid "$user" --regid "$user" --groups "$group" env -u XDG_CACHE_HOME -u XDG_CONFIG_HOME "$@"
