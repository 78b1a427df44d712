# shellcheck shell=sh disable=SC2154
# Runs a step with extra CA certificates, and leaves none of them in the image.
# Ingot prepends the proxy settings, $variables (which point to a CA bundle) and $bundles (the
# distributions' own).
[ -f /dev/dev.ingot.roots ] || exec "$@"

own=/dev/ingot-access
bundle=$own/bundle.crt
shims=

# Most tools take the bundle instead of their own certificates, so it must contain those too.
write_bundle() {
  {
    for file in $bundles; do echo "$file"; done
    for name in $variables; do printenv "$name" || true; done
  } | sort -u | while IFS= read -r file; do
    [ ! -f "$file" ] || { cat "$file" && echo; }
  done
}

# dnf reads no variable. /dev may be mounted noexec, so the wrappers go in /tmp.
shim() {
  real=$(command -v "$1") || return 0
  shims=${shims:-$(mktemp -d)}
  printf '#!/bin/sh\nexec %s --setopt=sslcacert=%s "$@"\n' "$real" "$bundle" >"$shims/$1"
  chmod 755 "$shims" "$shims/$1"
}

(
  set -e
  umask 022
  mkdir -p "$own"
  write_bundle >"$bundle"
  [ -s "$bundle" ] || cat /dev/dev.ingot.public-roots >"$bundle"
  cat /dev/dev.ingot.roots >>"$bundle"
  {
    [ ! -f "${APT_CONFIG-}" ] || cat "$APT_CONFIG"
    printf '\nAcquire::https::CaInfo "%s";\n' "$bundle"
  } >"$own/apt.conf"
  {
    [ ! -f "${WGETRC-}" ] || cat "$WGETRC"
    printf '\nca_certificate = %s\n' "$bundle"
  } >"$own/wgetrc"
) || exit

for name in $variables; do
  export "$name=$bundle"
done
export APT_CONFIG="$own/apt.conf" WGETRC="$own/wgetrc"
for program in dnf yum microdnf; do
  shim "$program"
done
[ -n "$shims" ] || exec "$@"

trap 'rm -rf "$shims"' EXIT
PATH=$shims:$PATH "$@"
