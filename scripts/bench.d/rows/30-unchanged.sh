# shellcheck shell=bash disable=SC2154
cold() {
  empty_runner
  rm -rf "$work/cache"
  timed "$ingot" build image.yaml --cache-from "$cache/bench" --push "$cache/bench"
}

unchanged() {
  empty_runner
  timed "$ingot" build image.yaml --cache-from "$registry/built" --push "$registry/built"
}

once built
start_registry cache
compare 'Build an unchanged profile with --cache-from, on an empty runner' unchanged \
  'Its cold build and push' cold
rm -rf "$work/cache"
