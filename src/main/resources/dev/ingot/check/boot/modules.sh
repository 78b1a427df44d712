# shellcheck shell=sh
# Arguments: DKMS_RECORD_DIRECTORY, then MODULE or MODULE=FIRMWARE_PATTERN for each.
# Prints rows of facts on these modules, those that DKMS built, and all that they depend on.
export LC_ALL=C
kernel=$(bootable_kernels)
home=/usr/lib/modules/$kernel
if [ ! -d "$home" ] || [ -z "$kernel" ]; then
  echo "lack	exactly one kernel"
  exit
elif ! command -v modinfo >/dev/null; then
  echo "lack	modinfo, of the package kmod"
  exit
fi
printf 'kernel\t%s\n' "$kernel"

# The name as a pattern for its file, where a dash may stand for an underscore.
file_pattern() {
  printf '(^|/)%s\\.ko(\\.[a-z]+)?' "$(echo "$1" | sed 's/_/[-_]/g')"
}

# Arguments: MODULE declared|wanted PATTERN
firmware() {
  for directory in "updates/$kernel" updates "$kernel" .; do
    # shellcheck disable=SC2086 # It is a pattern.
    for file in /usr/lib/firmware/$directory/$3 /usr/lib/firmware/$directory/$3.xz /usr/lib/firmware/$directory/$3.zst; do
      [ ! -f "$file" ] || [ ! -s "$file" ] || return 0
    done
  done
  printf 'no-firmware\t%s\t%s\t%s\n' "$1" "$2" "$3"
}

seen=' '
describe() {
  case $seen in *" $1 "*) return ;; esac
  seen="$seen$1 "
  pattern=$(file_pattern "$1")
  if grep -Eqs "$pattern\$" "$home/modules.builtin"; then
    printf 'built-in\t%s\n' "$1"
    return
  fi
  printf '%s\n' "$outside" | grep -E "$pattern\$" | sed "s/^/outside\t$1\t/"
  line=$(grep -Es -m1 "^([^:]*/)?${pattern#'(^|/)'}:" "$home/modules.dep") || return 0
  file=${line%%:*}
  # modprobe reads the binary index, not the text.
  indexed=$(modinfo -k "$kernel" -F filename "$1" 2>/dev/null)
  fields=$(cd "$home" && modinfo "$file" 2>/dev/null)
  printf 'module\t%s\t%s\t%s\t%s\n' "$1" "$file" "${indexed#*/modules/"$kernel"/}" "$(field vermagic)"
  printf 'signer\t%s\t%s\n' "$1" "$(field signer)"
  field firmware | while read -r name; do firmware "$1" declared "$name"; done
  for needed in ${line#*:}; do
    needed=${needed##*/}
    printf 'listed\t%s\t%s\n' "$1" "${needed%%.ko*}"
  done | tr - _
  # shellcheck disable=SC2046 # One word for each module.
  set -- "$1" $(field depends | tr ,- ' _')
  for needed; do printf 'needs\t%s\t%s\n' "$1" "$needed"; done
  for needed; do describe "$needed"; done
}

field() {
  printf '%s\n' "$fields" | sed -n "s/^$1: *//p"
}

outside=$(cd "$home" && find . -path ./kernel -prune -o -name '*.ko*' -printf '%P\n')
records=$1
shift
for record in "$records"/*; do
  [ -f "$record" ] || continue
  while read -r module; do
    printf 'dkms\t%s\t%s\n' "${record##*/}" "$module"
    set -- "$@" "$module"
  done <"$record"
done
for item; do
  describe "${item%%=*}"
  case $item in *=*) firmware "${item%%=*}" wanted "${item#*=}" ;; esac
done
printf 'end\twhole\n'
