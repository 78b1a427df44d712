# shellcheck shell=sh
# Arguments: INTERPRETER PROGRAM_TEXT ARGUMENT...
python=$1
shift
command -v "$python" >/dev/null || {
  printf 'absent\t%s\n' "$python"
  exit
}
exec "$python" -B -c "$@"
