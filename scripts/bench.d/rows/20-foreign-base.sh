# shellcheck shell=bash disable=SC2154
# Without --cache-from, Ingot believes nothing that is stored about the base, and reads all of it.
ours() {
  forget
  new_root
  timed "$ingot" build foreign.yaml --engine none --push "$registry/built"
}

once built
printf 'version: 1\nname: foreign\nbase: {from: "%s"}\ntrust: {certificates: root.crt}\n' "$(<candidate)" >foreign.yaml
compare 'Add a CA to a base that Ingot has never seen' ours \
  'Podman: pull, build and push' podman_adds_a_ca
