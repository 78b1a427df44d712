# shellcheck shell=bash disable=SC2154
ours() {
  empty_runner
  timed "$ingot" build image.yaml
}

peer() {
  empty_runner
  timed podman build --network=host rendered
}

once profiles
quietly "$ingot" render image.yaml -o rendered
compare 'Cold build' ours 'podman build of the rendered file' peer
