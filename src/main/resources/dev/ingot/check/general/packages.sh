# shellcheck shell=sh
# Arguments: apt|dnf|any NAME...
# Prints rows of: "package", state, name, architecture, version, the names that it provides.
manager=$1
shift
if [ "$manager" != dnf ] && command -v dpkg-query >/dev/null; then
  dpkg-query -W -f 'package\t${db:Status-Status}\t${Package}\t${Architecture}\t${Version}\t${Provides}\n' || exit
elif [ "$manager" != apt ] && command -v rpm >/dev/null; then
  row='package\tinstalled\t%{NAME}\t%{ARCH}\t%{EVR}\t'
  rpm -qa --qf "$row\n" || exit
  for name; do
    # dnf also takes NAME-VERSION, which no package provides.
    rpm -q --whatprovides --qf "$row$name\n" "$name" || rpm -q --qf "$row$name\n" "$name" || true
  done
else
  echo "the image lacks dpkg-query or rpm" >&2
  exit 1
fi
