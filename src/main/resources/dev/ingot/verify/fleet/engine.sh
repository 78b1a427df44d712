# shellcheck shell=sh
# Pulls an image unless the engine has it. Arguments: "ENGINE..." REFERENCE MOUNT_SOURCE...
# Prints a row of: "engine", the program, podman or docker, its security settings, the image's id.
engines=$1 image=$2
shift 2

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Docker would create the directory, and a check would then find a mount.
for source; do
  [ -e "$source" ] || fail "--mount: $source does not exist on this machine"
done

problem="no ${engines% *}"
[ "$engines" = "${engines% *}" ] || problem="neither podman nor docker"
problem="$problem is on PATH"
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

image_id() {
  "$program" image inspect --format '{{.Id}}' "$image"
}

image_id >/dev/null 2>&1 || errors=$("$program" pull --quiet "$image" 2>&1) ||
  fail "$program cannot pull the image: $(printf '%s\n' "$errors" | tail -n 1)"
id=$(image_id) && settings=$("$program" info --format "$settings") || exit
printf 'engine\t%s\t%s\t%s\t%s\n' "$program" "$kind" "$settings" "$id"
