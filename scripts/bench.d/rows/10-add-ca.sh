# shellcheck shell=bash disable=SC2154
ours() {
  forget
  new_root
  timed "$ingot" build ca.yaml --engine none --cache-from "$registry/built" --push "$registry/built"
}

once built
compare 'Add a CA to a foundation, on an empty runner, and push' ours \
  'Podman: pull, build and push' podman_adds_a_ca
