# shellcheck shell=bash disable=SC2154
# What the rows about fleets share. Their machines are all this one.

# fleet.yaml, with five checks that pass on any machine.
fleet_profile() {
  cat >fleet.yaml <<YAML
version: 1
name: fleet
checks:
  kernel: {type: command, stage: hardware, run: uname -s, stdout: Linux}
  memory: {type: command, stage: hardware, run: cat /proc/meminfo, stdout: MemTotal}
  processors: {type: command, stage: hardware, run: cat /proc/cpuinfo, stdout: processor}
  mounts: {type: command, stage: hardware, run: cat /proc/mounts, stdout: proc}
  release: {type: file, stage: hardware, path: /etc/os-release, contains: NAME}
YAML
}

# Puts a program named ssh first on PATH. Argument: its one line of shell.
use_as_ssh() {
  local directory
  directory=$(mktemp -d)
  printf '#!/bin/sh\n%s\n' "$1" >"$directory/ssh"
  chmod +x "$directory/ssh"
  PATH=$directory:$PATH
}

# Argument: the number of hosts.
verify_fleet() {
  timed "$ingot" verify --profile fleet.yaml --on "ssh://node[1-$1]" --report fleet.json --report fleet.html
}
