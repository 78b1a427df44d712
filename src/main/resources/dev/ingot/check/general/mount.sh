# shellcheck shell=sh
# Arguments: FOLDER [write]. Prints "missing", or the real folder, the mounts and perhaps "written".
cd -P "$1" 2>/dev/null || {
  echo missing
  exit 0
}
printf 'directory\t%s\n' "$PWD"
cat /proc/self/mountinfo || exit
# Only writing tells: a full disk and a file server's refusal both leave the mode as it is.
if [ -n "$2" ] && file=$(mktemp .ingot-XXXXXX); then
  echo trial >"$file" && echo written
  rm -f "$file"
fi
exit 0
