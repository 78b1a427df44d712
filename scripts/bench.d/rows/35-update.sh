# shellcheck shell=bash disable=SC2154
# Prints the digest and the size of each layer of an image. Arguments: REPOSITORY REFERENCE
layers() {
  curl -fsS --noproxy '*' -H 'Accept: application/vnd.oci.image.manifest.v1+json' \
    -H 'Accept: application/vnd.docker.distribution.manifest.v2+json' "http://$registry/v2/$1/manifests/$2" |
    jq -r '.layers[] | "\(.digest) \(.size)"' | sort
}

# Builds the shipped profile on an empty runner, and lists its layers in NAME. Arguments: NAME PACKAGES PINS
release() {
  empty_runner
  rm -rf "$TMPDIR"/buildah-cache*
  cat >update.yaml <<YAML
version: 1
name: update
extends: intel-gpu-debian
base: {from: "$registry/base"}
buildEnv: {PIP_DEFAULT_TIMEOUT: 180}
packages: [$2]
pip: [numpy==2.2.6, $3]
YAML
  quietly "$ingot" build update.yaml --push "$registry/update"
  layers update "$(tail -n 1 "$work/output" | cut -d @ -f 2)" >"$1"
}

# The bytes of the layers in the second list that the first lacks.
new_bytes() {
  comm -13 "$1" "$2" | awk '{ sum += $2 } END { print sum + 0 }'
}

# Arguments: WORK PACKAGES PINS
rebuild() {
  release rebuilt "$2" "$3"
  compare_bytes "$1" "$(new_bytes released rebuilt)" 'All that the steps added' "$(new_bytes base.layers rebuilt)"
}

once base
layers base latest >base.layers
release released git six==1.16.0
rebuild 'Download after a rebuild that adds jq' git,jq six==1.16.0
rebuild 'Download after a rebuild that changes a pip pin' git six==1.17.0
rebuild 'Download after a rebuild with nothing changed' git six==1.16.0
