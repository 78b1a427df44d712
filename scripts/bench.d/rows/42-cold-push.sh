# shellcheck shell=bash disable=SC2154
# The destination has the base and nothing else.
prepare() {
  rm -rf "$work/cold"
  quietly podman pull "$registry/base"
  quietly podman push "$registry/base" "$cold/bench:base"
  empty_runner
}

ours() {
  prepare
  timed "$ingot" build image.yaml --push "$cold/bench"
}

peer() {
  prepare
  # shellcheck disable=SC2016
  timed sh -ec 'podman build -q --network=host -t "$0" rendered; podman push -q "$0"' "$cold/bench:1"
}

once profiles
quietly "$ingot" render image.yaml -o rendered
start_registry cold
compare 'Cold build --push, with layers by package' ours 'podman build and podman push' peer
rm -rf "$work/cold"
