# shellcheck shell=sh
# Arguments: DIRECTORY [write].
# Prints "missing", or the real directory, the mounts and, after a successful write, "written".
cd -P "$1" 2>/dev/null || {
  echo missing
  exit 0
}
printf 'directory\t%s\n' "$PWD"
cat /proc/self/mountinfo || exit
# Really write a file: the mode does not reveal a full disk or a file server's refusal.
if [ -n "$2" ] && file=$(mktemp .ingot-XXXXXX); then
  echo test >"$file" && echo written
  rm -f "$file"
fi
exit 0
