# shellcheck shell=sh
# Ends this shell when its standard input closes. No signal from outside could: it may be root's,
# or a container's. A script follows in the same braces, so that none of it is left to be read.
trap 'exit 1' TERM # Process 1 ignores a signal that it does not catch.
exec 3<&0 </dev/null
{
  read -r _ <&3
  kill $$
} >/dev/null 2>&1 &
exec 3<&-
