# shellcheck shell=bash disable=SC2154
# shellcheck source=scripts/bench.d/fleet.sh
source "$root/scripts/bench.d/fleet.sh"

a_thousand() { verify_fleet 1000; }
a_hundred() { verify_fleet 100; }

once fleet_profile
use_as_ssh 'exec sh -s'
compare 'Verify 1,000 machines, with a local shell for ssh' a_thousand 'The same for 100' a_hundred
