# shellcheck shell=bash disable=SC2154
# Arguments: PROFILE TAG
publish() {
  quietly "$ingot" build "$1" --tag localhost/republished
  quietly "$ingot" verify localhost/republished
  timed "$ingot" publish localhost/republished "$again/bench:$2"
}

first() {
  rm -rf "$work/again"
  forget
  publish image.yaml 1
}

second() {
  new_root
  publish ca.yaml 2
}

elsewhere() {
  forget
  second
}

in_engine
start_registry again
samples=/dev/null first
compare 'Publish again after a small change' second 'The first publish' first
compare 'The same on another runner' elsewhere 'The first publish' first
rm -rf "$work/again"
