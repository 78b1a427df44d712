# shellcheck shell=sh
# Runs "apptainer exec" without the variables by which a site or a user adds mounts, libraries and
# variables to every container. They could hide what an image lacks.
for name in $(env | sed -En 's/^((APPTAINER|SINGULARITY)[A-Za-z0-9_]*)=.*/\1/p'); do
  case $name in
    APPTAINER_CACHEDIR | APPTAINER_CONFIGDIR | APPTAINER_TMPDIR) ;;
    *) unset "$name" ;;
  esac
done
exec apptainer --quiet exec "$@"
