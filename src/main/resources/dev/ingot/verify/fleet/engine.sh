# shellcheck shell=sh
# Has an image in this machine's engine. Arguments: "ENGINE..." REFERENCE MOUNT_SOURCE...
# Prints a row of: "engine", the program, podman or docker, its security settings, the image's id.
engines=$1 image=$2
shift 2

give_up() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Docker would make the folder, and a check would then find a mount.
for source; do
  [ -e "$source" ] || give_up "--mount: $source does not exist on this machine"
done

complaint="no ${engines% *}"
[ "$engines" = "${engines% *}" ] || complaint="neither podman nor docker"
complaint="$complaint is on PATH"
for program in $engines ""; do
  [ -n "$program" ] || give_up "cannot run the image: $complaint"
  command -v "$program" >/dev/null || continue
  case $("$program" --version 2>/dev/null) in
    podman*) kind=podman settings='{{if .Host.Security.Rootless}}name=rootless{{end}}' ;;
    *) kind=docker settings='{{.SecurityOptions}}' ;;
  esac
  # Docker's info exits 0 with no daemon when it is given a format.
  if said=$("$program" version 2>&1 >/dev/null); then break; fi
  complaint="$program does not work: $(printf %s "$said" | tr '\n' ' ')"
done

identify() {
  "$program" image inspect --format '{{.Id}}' "$image"
}

identify >/dev/null 2>&1 || said=$("$program" pull --quiet "$image" 2>&1) ||
  give_up "$program cannot pull the image: $(printf '%s\n' "$said" | tail -n 1)"
id=$(identify) && settings=$("$program" info --format "$settings") || exit
printf 'engine\t%s\t%s\t%s\t%s\n' "$program" "$kind" "$settings" "$id"
