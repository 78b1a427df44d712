#!/bin/sh
# Runs a program only for as long as standard input stays open. The kernel closes that pipe when
# Ingot ends, even by SIGKILL. An idle time-out would not work: the API is idle during a long build.
exec 3<&0
{
  read -r _ <&3
  kill "$$"
} >/dev/null 2>&1 &
exec "$@" 3<&- </dev/null
