#!/bin/sh
# setup-ingot.sh DIR    Installs DIR/bin/ingot, and writes a registry login to DIR/auth.json.
set -eu
folder=$1
: "${INGOT_URL:?is the address of your copy of ingot-VERSION.tar.gz}" "${INGOT_SHA256:?is its checksum}"

mkdir -p "$folder"
curl --fail --silent --show-error --location --retry 3 --output "$folder/ingot.tar.gz" "$INGOT_URL"
echo "$INGOT_SHA256  $folder/ingot.tar.gz" | sha256sum --check --quiet
tar -xzf "$folder/ingot.tar.gz" -C "$folder" --strip-components=1

umask 077
login=$(printf '%s:%s' "$REGISTRY_USER" "$REGISTRY_PASSWORD" | base64 | tr -d '\n')
printf '{"auths": {"%s": {"auth": "%s"}}}\n' "${REPOSITORY%%/*}" "$login" >"$folder/auth.json"
