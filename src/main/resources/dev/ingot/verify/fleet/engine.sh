# shellcheck shell=sh
# Pulls an image unless the engine has it. Arguments: "ENGINE..." [REFERENCE]
# Prints a row of: "engine", the program, podman or docker, its security settings, the image's id.
# With no REFERENCE, it only looks for an engine that works.
engines=$1 image=${2-}

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

problem="no ${engines% *}"
[ "$engines" = "${engines% *}" ] || problem="neither podman nor docker"
problem="$problem is on PATH"
! command -v apptainer >/dev/null || problem="$problem, but Apptainer is. Add --engine apptainer"
for program in $engines ""; do
  [ -n "$program" ] || fail "cannot run the image: $problem"
  command -v "$program" >/dev/null || continue
  case $("$program" --version 2>/dev/null) in
    podman*) kind=podman settings='{{if .Host.Security.Rootless}}name=rootless{{end}}' ;;
    *) kind=docker settings='{{.SecurityOptions}}' ;;
  esac
  # Docker's info exits 0 with no daemon when it is given a format.
  if errors=$("$program" version 2>&1 >/dev/null); then break; fi
  problem="$program does not work: $(printf %s "$errors" | tr '\n' ' ')"
done
[ -n "$image" ] || exit 0

image_id() {
  "$program" image inspect --format '{{.Id}}' "$image"
}

image_id >/dev/null 2>&1 || errors=$("$program" pull --quiet "$image" 2>&1) ||
  fail "$program cannot pull the image: $(printf '%s\n' "$errors" | tail -n 1)"
id=$(image_id) && settings=$("$program" info --format "$settings") || exit
printf 'engine\t%s\t%s\t%s\t%s\n' "$program" "$kind" "$settings" "$id"
