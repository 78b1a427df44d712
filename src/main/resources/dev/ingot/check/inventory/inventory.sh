# shellcheck shell=sh
# Lists the contents of an image. Arguments: modules|- [DIRECTORY DEPTH|- NAME]...
# Each triple is a search for paths. Output: sections that start with "== NAME", and then "== end".
# What comes from a file is printed as PATH:LINE. Whatever cannot be read ends the script.
PATH=$PATH:/usr/sbin:/usr/bin:/sbin:/bin
export LC_ALL=C
for tool in find grep sed sort; do
  command -v $tool >/dev/null || {
    echo "the image lacks $tool" >&2
    exit 1
  }
done

# Runs find in the image's own files. A booted machine also has its users' files and mounts.
# Arguments: DIRECTORY DEPTH|- EXPRESSION...
search() {
  top=$1 depth=$2
  shift 2
  set -- \( -path /proc -o -path /sys -o -path /dev -o -path /sysroot -o -path "${0%/*}" \) -prune -o "$@" -print
  [ "$depth" = - ] || set -- -maxdepth "$depth" "$@"
  if [ ! -e /run/ostree-booted ]; then
    find -H "$top" "$@"
  elif [ "$top" = / ]; then
    find -H /usr /etc /opt -xdev "$@"
  else
    find -H "$top" -xdev "$@"
  fi
}

# Arguments: PATTERN FILE... Files that do not exist are left out.
matches() {
  pattern=$1
  shift
  for each; do
    shift
    [ ! -f "$each" ] || set -- "$@" "$each"
  done
  [ $# -eq 0 ] || grep -a -H -o -E -e "$pattern" "$@" || [ $? -eq 1 ]
}

# Prints whole files, without the passwords and tokens that URLs may contain.
settings() {
  for each; do
    [ -f "$each" ] || continue
    text=$(grep -a -H '' "$each") || [ $? -eq 1 ] || return
    printf '%s\n' "$text" |
      sed -e 's#://[^/ ]*@#://#g' -e 's#\(://[^/ ]*\)/t/[^/ ]*#\1#' -e 's/\(password *=\).*/\1/'
  done
}

# A Python package's description follows its headers, and may look like them.
return=$(printf '\r')
headers() {
  name=$1
  while IFS= read -r line || [ -n "$line" ]; do
    case $line in
      '' | "$return") break ;;
      Name:* | Version:* | License:* | License-Expression:* | 'Classifier: License'*)
        printf '%s:%s\n' "$name" "$line"
        ;;
    esac
  done <"$1"
}

found=$(search / - ! -type d \( -path '*.dist-info/METADATA' -o -path '*.egg-info/PKG-INFO' \
  -o -path '*/EGG-INFO/PKG-INFO' -o -name '*.egg-info' -o -path '*/conda-meta/*.json' \
  -o -name .condarc -o -name condarc -o -name .mambarc -o -path '*/condarc.d/*' \)) || exit

echo '== os'
matches '^(ID|VERSION_ID)=.*' /usr/lib/os-release /etc/os-release || exit

if command -v dpkg-query >/dev/null; then
  echo '== dpkg'
  dpkg-query -W -f '${db:Status-Status}\t${Package}\t${Version}\t${Architecture}\t${source:Package}\t${Section}\n' || exit
  echo '== copyright'
  lines=$(matches '^License:.*|/usr/share/common-licenses/[A-Za-z0-9.+-]*[A-Za-z0-9+]' /usr/share/doc/*/copyright) || exit
  printf '%s\n' "$lines" | sort -u
fi
# BusyBox has an rpm that keeps no database.
if command -v rpm >/dev/null && ! rpm --help 2>&1 | grep -q ^BusyBox; then
  echo '== rpm'
  rpm -qa --qf '%{NAME}\t%{EVR}\t%{ARCH}\t%{SOURCERPM}\t%{LICENSE}\n' || exit
fi
echo '== apk'
matches '^[PVAL]:.*' /lib/apk/db/installed || exit

echo '== apt'
settings /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources || exit
if command -v apt-config >/dev/null; then
  echo '== apt-config'
  apt-config shell lax APT::Get::AllowUnauthenticated/b lax Acquire::AllowInsecureRepositories/b || exit
fi
echo '== dnf'
settings /etc/yum.conf /etc/dnf/dnf.conf /etc/yum.repos.d/*.repo /etc/distro.repos.d/*.repo || exit

printf '%s\n' "$found" | while IFS= read -r file; do
  [ -f "$file" ] || continue
  [ -r "$file" ] || {
    echo "cannot read $file" >&2
    exit 1
  }
  case $file in
    */conda-meta/*.json)
      printf '== conda\n%s:\n' "$file"
      matches '"(channel|url|license|subdir)": *"[^"]*"' "$file" |
        sed -e 's#://[^/ ]*@#://#' -e 's#\(://[^/ ]*\)/t/[^/ ]*#\1#'
      ;;
    */METADATA | */PKG-INFO | *.egg-info)
      printf '== pip\n%s:\n' "$file"
      headers "$file"
      ;;
    *)
      echo '== condarc'
      settings "$file"
      ;;
  esac
done || exit

if [ "$1" = modules ] && [ -d /lib/modules ]; then
  echo '== modules'
  find -H /lib/modules -type f \( -name '*.ko' -o -name '*.ko.*' \) || exit
  if command -v modinfo >/dev/null; then
    echo '== modinfo'
    find -H /lib/modules -type f \( -name '*.ko' -o -name '*.ko.*' \) -exec modinfo {} + |
      grep -a -E '^(filename|version|license):'
  fi
fi
shift

# Searches the directories that a pattern reaches through a link. Arguments: PATTERN DEPTH|- NAME
search_links() {
  IFS=
  for directory in $1; do
    real=$(cd -P "$directory" 2>/dev/null && pwd) || continue
    [ "$real" != "$directory" ] || continue
    case $directory/ in /proc/* | /sys/* | /dev/* | /sysroot/*) continue ;; esac
    case $real/ in
      // | /proc/* | /sys/* | /dev/* | /sysroot/*) continue ;;
      /usr/* | /etc/* | /opt/*) ;;
      *) [ ! -e /run/ostree-booted ] || continue ;;
    esac
    printf '== links\n%s\t%s\n== paths\n' "$directory" "$real"
    search "$directory" "$2" -name "$3" || return
  done
}

echo '== paths'
while [ $# -ge 3 ]; do
  case $1 in
    *\**) (search_links "$@") || exit ;;
    *) [ ! -d "$1" ] || search "$1" "$2" -name "$3" || exit ;;
  esac
  shift 3
done
echo '== end'
