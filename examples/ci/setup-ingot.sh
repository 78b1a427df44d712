#!/bin/sh
# setup-ingot.sh DIR    Installs DIR/bin/ingot, and writes a registry login to DIR/config.json.
# Podman reads that file as REGISTRY_AUTH_FILE, and Docker from the directory DOCKER_CONFIG.
set -eu
directory=$1
: "${INGOT_URL:?is the address of your copy of ingot-VERSION.tar.gz}" "${INGOT_SHA256:?is its checksum}"

mkdir -p "$directory"
curl --fail --silent --show-error --location --retry 3 --output "$directory/ingot.tar.gz" "$INGOT_URL"
echo "$INGOT_SHA256  $directory/ingot.tar.gz" | sha256sum --check --quiet
tar -xzf "$directory/ingot.tar.gz" -C "$directory" --strip-components=1

umask 077
login=$(printf '%s:%s' "$REGISTRY_USER" "$REGISTRY_PASSWORD" | base64 | tr -d '\n')
printf '{"auths": {"%s": {"auth": "%s"}}}\n' "${REPOSITORY%%/*}" "$login" >"$directory/config.json"
