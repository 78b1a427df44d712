#!/bin/sh
# python.sh create HOME INTERPRETER shared|alone    apt.sh or dnf.sh is beside this file.
# python.sh install HOME REQUIREMENT...             requirements.txt and constraints.txt may be too.
set -eu
umask 022
here=${0%/*} verb=$1 home=$2
shift 2

fail() {
  echo "$*" >&2
  exit 1
}

# Compiled files then record their source's hash and not its time, so they are the same every day.
reproducibly() {
  SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-946684800} "$@"
}

can_make_environments() {
  "$1" -c 'import ensurepip, venv' 2>/dev/null
}

install_interpreter() {
  if [ -f "$here/apt.sh" ] && command -v apt-get >/dev/null; then
    sh "$here/apt.sh" install "${1##*/}-venv"
  elif [ -f "$here/dnf.sh" ] && command -v dnf >/dev/null; then
    sh "$here/dnf.sh" install "${1##*/}"
  fi
  can_make_environments "$1" ||
    fail "$1 is missing, or lacks venv. Install it under \"packages\", or set python.interpreter"
}

create() {
  if [ -x "$home/bin/python3" ]; then # The base has one, whose packages must stay.
    [ "$1" = python3 ] || [ "$("$1" -V 2>&1)" = "$("$home/bin/python3" -V)" ] ||
      fail "The base's environment uses $("$home/bin/python3" -V), which $1 cannot replace"
    return
  fi
  can_make_environments "$1" || install_interpreter "$1"
  reproducibly "$1" -m venv "$home"
  wheels=$("$home/bin/python3" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
  ln -s "${wheels#"$home"/}" "$home/site-packages"
  if [ "$2" = shared ]; then
    # Unlike --system-site-packages, this also works when the interpreter is in an environment.
    "$1" -c 'import site
for folder in site.getsitepackages(): print("import site; site.addsitedir(%r)" % folder)' \
      >"$wheels/ingot-base.pth"
  fi
}

pip_install() {
  # Unlike PIP_CONSTRAINT, the option does not affect build dependencies.
  # pip wants a hash for a constraint too. The lock's last step still compares the versions.
  if [ -s "$here/locked-pip" ] && ! grep -qs -e --hash "$here/requirements.txt"; then
    set -- --constraint="$here/locked-pip" "$@"
  fi
  if [ -f "$here/requirements.txt" ]; then
    set -- --requirement="$here/requirements.txt" --constraint="$here/constraints.txt" "$@"
  fi
  reproducibly env PATH="$home/bin:$PATH" "$home/bin/python3" -m pip install \
    --disable-pip-version-check --no-input --progress-bar=off "$@"
}

# Only downloads are kept. A wheel that pip compiles works only with this image's libraries.
install_with_cache() {
  own=/tmp/ingot-pip
  mkdir -p "$own"
  for directory in http http-v2; do
    mkdir -p "$INGOT_DOWNLOADS/pip/$directory"
    ln -s "$INGOT_DOWNLOADS/pip/$directory" "$own/$directory"
  done
  if ! pip_install --cache-dir="$own" -- "$@" 2>"$own/errors"; then
    if ! grep -Eq 'DO NOT MATCH THE HASHES|is invalid|BadZipFile|zlib.error|IncompleteRead' "$own/errors"; then
      fail "$(cat "$own/errors")"
    fi
    echo "A download is damaged, so the cache is dropped" >&2
    rm -rf "$INGOT_DOWNLOADS/pip"
    pip_install --no-cache-dir -- "$@" 2>"$own/errors" || fail "$(cat "$own/errors")"
  fi
  cat "$own/errors" >&2
  rm -rf "$own"
}

install_requirements() {
  # The pip of most distributions trusts only its own bundled certificates.
  for bundle in /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem /etc/ssl/certs/ca-certificates.crt; do
    [ ! -s "$bundle" ] || export PIP_CERT="${PIP_CERT:-$bundle}"
  done
  if [ -n "${INGOT_DOWNLOADS-}" ]; then install_with_cache "$@"; else pip_install --no-cache-dir -- "$@"; fi
}

case $verb in
  create) create "$@" ;;
  install) install_requirements "$@" ;;
  *) exit 2 ;;
esac
