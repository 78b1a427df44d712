# shellcheck shell=sh
# Ends the shell if it cannot use one of the device nodes that it was given. Arguments: NODE...
for node; do
  if [ -e "$node" ] && ! { [ -r "$node" ] && [ -w "$node" ]; }; then
    echo "rootless Podman gives the container no access to $node. Your user must be in the group" \
      "that owns it, and Podman's runtime must be crun: runc drops your groups" >&2
    exit 1
  fi
done
