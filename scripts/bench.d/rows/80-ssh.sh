# shellcheck shell=bash disable=SC2154
# shellcheck source=scripts/bench.d/fleet.sh
source "$root/scripts/bench.d/fleet.sh"
install_missing 'ssh openssh-client openssh-clients' 'pdsh pdsh pdsh,pdsh-rcmd-ssh'
has sshd || die "This row needs sshd. scripts/test --all installs it."

# The quickest key exchange and no start-up files, so that logging in hides as little as it can.
start_sshd() {
  local port=$((20000 + RANDOM % 10000)) key
  for key in host-key user-key; do ssh-keygen -q -t ed25519 -N '' -f "$key"; done
  echo "bench $(<host-key.pub)" >known_hosts
  printf '%s\n' "ListenAddress 127.0.0.1:$port" "HostKey $work/host-key" "AuthorizedKeysFile $work/user-key.pub" \
    'PidFile none' 'StrictModes no' 'MaxStartups 200' "SetEnv HOME=$work" >sshd_config
  printf '%s\n' 'HostName 127.0.0.1' "Port $port" 'HostKeyAlias bench' "UserKnownHostsFile $work/known_hosts" \
    "IdentityFile $work/user-key" 'IdentityAgent none' 'KexAlgorithms curve25519-sha256' 'BatchMode yes' >ssh_config
  ((EUID != 0)) || mkdir -p /run/sshd
  serve sshd.log "$(command -v sshd)" -D -e -f "$work/sshd_config"
  quietly ssh -F ssh_config -o ConnectionAttempts=10 node1 true
}

# Keeps the probes that Ingot sends to one host as probes.sh, without what carries and stops them.
record_probes() (
  use_as_ssh "tee '$work/sent' | sh -s"
  samples=/dev/null verify_fleet 1
  # shellcheck disable=SC2317 # The recording calls it.
  run() {
    local probe=${1#*'exec 3<&-'}
    printf '(%s)\n' "${probe%\}}" >>probes.sh
  }
  # shellcheck source=/dev/null
  source <(sed -n '/^run /,$p' sent)
  [[ $(sh probes.sh | grep -c ' end 0$') == 6 ]] || die "The recorded probes do not run"
)

ours() { verify_fleet 100; }

# It cannot feed a script to its hosts, so they have it already.
peer() { timed pdsh -S -R ssh -f 32 -w 'node[1-100]' sh "$work/probes.sh"; }

once fleet_profile
start_sshd
record_probes
use_as_ssh "exec '$(command -v ssh)' -F '$work/ssh_config' \"\$@\""
compare 'Verify 100 hosts over SSH' ours 'pdsh: the same probes' peer
