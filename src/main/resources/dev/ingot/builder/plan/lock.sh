#!/bin/sh
# lock.sh list PYTHON     Prints what is installed, as "package NAME=VERSION" and "pip NAME==VERSION".
# lock.sh check PYTHON    Fails unless that matches locked-packages and locked-pip beside this file.
# lock.sh record OUTPUT COMMAND...    Runs it in a builder stage, and lists what it installed under OUTPUT.
set -eu
verb=$1 python=$2 record=/usr/lib/ingot/built-with

system_packages() {
  if command -v dpkg-query >/dev/null; then
    all=$(dpkg-query -W -f '${db:Status-Status} ${Package}=${Version}\n') || return
    printf '%s\n' "$all" | sed -e '/^not-installed /d' -e '/^config-files /d' -e 's/.* //'
  fi
  if command -v rpm >/dev/null; then
    all=$(rpm -qa --qf '%{NAME}=%{EVR}\n') || return
    printf '%s\n' "$all" | sed -e '/^gpg-pubkey=/d' -e 's/=0:/=/'
  fi
  [ ! -f /lib/apk/db/installed ] || sed -n '/^P:/{N;s/^P:\(.*\)\nV:/\1=/p;}' /lib/apk/db/installed
}

python_packages() {
  [ ! -x "$python" ] || "$python" -I -B -m pip list --isolated --local --format=freeze --disable-pip-version-check
}

# Arguments: KIND LINES
prefixed() {
  printf '%s\n' "$2" | sed -n "/./s/^/$1 /p" | LC_ALL=C sort -u
}

# Arguments: LINES OTHER_LINES PREFIX
only_in() {
  printf '%s\n' "$1" | grep -v -x -F -e "$2" | sed -n "/./s/^/$3/p"
}

system=$(system_packages)
if [ "$verb" = record ]; then
  record=$2$record
  shift 2
  "$@"
  after=$(system_packages)
  mkdir -p "${record%/*}"
  only_in "$after" "$system" '' | LC_ALL=C sort >"$record"
  exit
fi

[ ! -f "$record" ] || system=$(echo "$system" && cat "$record")
wheels=$(python_packages)
installed=$(prefixed package "$system" && prefixed pip "$wheels")
if [ "$verb" = list ]; then
  printf '%s\n' "$installed"
  exit
fi

locked=$(prefixed package "$(cat "${0%/*}/locked-packages")" && prefixed pip "$(cat "${0%/*}/locked-pip")")
if [ "$installed" != "$locked" ]; then
  only_in "$locked" "$installed" 'locked, but not installed: '
  only_in "$installed" "$locked" 'installed, but not locked: '
  echo 'The image differs from its lock.'
  exit 1
fi >&2
