# shellcheck shell=bash disable=SC2154
ours() {
  timed "$ingot" verify localhost/ingot/bench --profile checks.yaml
}

peer() {
  timed xargs -a programs -I {} podman run --rm --network=none localhost/ingot/bench sh -c '{} --version'
}

in_engine
printf '%s\n' apt-get bash cat chmod cp curl cut date df diff dpkg du env find grep gzip head id ln ls \
  mkdir mv perl rm sed sort tail tar touch wc >programs
{
  printf 'version: 1\nname: checks\nchecks:\n'
  sed 's/.*/  &: {type: command, run: & --version, stdout: "[0-9]"}/' programs
} >checks.yaml
compare 'Verify 30 checks' ours 'One podman run for each' peer
