#!/bin/sh
# watchdog.sh INGOT_PID DIRECTORY PID_FILE    Removes the VM if Ingot is killed before it can.
while kill -0 "$1" 2>/dev/null; do sleep 1; done
exec >/dev/null 2>&1
sleep 1 # A QEMU that has only just started has yet to write its file.
! read -r qemu <"$2/$3" || kill -9 "$qemu"
rm -rf "$2"
