# shellcheck shell=bash disable=SC2154
ours() {
  rm -rf "$work/empty"
  timed "$ingot" publish localhost/ingot/bench "$empty/bench:1" --compression "$compression"
}

peer() {
  rm -rf "$work/empty"
  timed podman push -q --compression-format "$compression" localhost/ingot/bench "$empty/bench:1"
}

in_engine
quietly "$ingot" verify localhost/ingot/bench
start_registry empty
for compression in gzip zstd; do
  compare "Publish from the engine to an empty registry, $compression" ours "podman push, $compression" peer
done
rm -rf "$work/empty"
