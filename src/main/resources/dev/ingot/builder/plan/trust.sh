#!/bin/sh
# trust.sh DEBIAN_ANCHORS DEBIAN_BUNDLE RED_HAT_ANCHORS RED_HAT_BUNDLE
# Trusts the *.crt beside this file.
set -eu
umask 022
anchors=$1 bundle=$2
[ ! -d /etc/pki/ca-trust ] || anchors=$3 bundle=$4

mkdir -p "$anchors" "${bundle%/*}" "${2%/*}"
for root in "${0%/*}"/*.crt; do
  cat "$root" >"$anchors/${root##*/}"
done
if command -v update-ca-trust >/dev/null; then
  update-ca-trust extract
elif command -v update-ca-certificates >/dev/null; then
  update-ca-certificates
else
  cat "${0%/*}"/*.crt >>"$bundle"
fi
[ -e "$2" ] || ln -s "$bundle" "$2"
