# shellcheck shell=sh
# Ends this shell when its standard input closes. A signal from outside cannot do that, because
# the shell may run as root or in a container. The script follows within the same braces, so the
# shell has read all of it before this starts to read.
trap 'exit 1' TERM # Process 1 ignores a signal that it does not catch.
exec 3<&0 </dev/null
{
  read -r _ <&3
  kill $$
} >/dev/null 2>&1 &
exec 3<&-
