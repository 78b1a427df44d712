#!/bin/sh
# setup-ingot.sh DIR    Installs DIR/bin/ingot, and logs in to the registry.
# Set REGISTRY_AUTH_FILE to DIR/auth.json for Podman, and DOCKER_CONFIG to DIR/docker for Docker.
set -eu
directory=$1
: "${INGOT_URL:?is the address of your copy of ingot-VERSION.tar.gz}" "${INGOT_SHA256:?is its checksum}"

mkdir -p "$directory"
curl --fail --silent --show-error --location --retry 3 --output "$directory/ingot.tar.gz" "$INGOT_URL"
echo "$INGOT_SHA256  $directory/ingot.tar.gz" | sha256sum --check --quiet
tar -xzf "$directory/ingot.tar.gz" -C "$directory" --strip-components=1

umask 077
login=$(printf '%s:%s' "$REGISTRY_USER" "$REGISTRY_PASSWORD" | base64 | tr -d '\n')
printf '{"auths": {"%s": {"auth": "%s"}}}\n' "${REPOSITORY%%/*}" "$login" >"$directory/auth.json"

# Docker keeps the runner's own logins, contexts and plug-ins. An empty helper means "use this file".
own=${DOCKER_CONFIG:-$HOME/.docker}
mkdir -p "$directory/docker"
for name in cli-plugins contexts; do
  [ ! -e "$own/$name" ] || [ -e "$directory/docker/$name" ] || ln -s "$own/$name" "$directory/docker/$name"
done
settings=$(cat "$own/config.json" 2>/dev/null || echo '{}')
printf '%s' "$settings" | jq --slurp '.[0] * .[1] * {credHelpers: (.[1].auths | map_values(""))}' - "$directory/auth.json" \
  >"$directory/docker/config.json"
