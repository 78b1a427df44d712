# shellcheck shell=bash disable=SC2154
# The large image is the usual one with more copies of the payload.
add_copies() {
  local copies=$(((large - size) * 1000000 / $(stat -c %s payload.tar) + 1)) copy
  mkdir payload && tar -xf payload.tar -C payload
  printf 'version: 1\nname: large\nbase: {from: "%s"}\nfiles:\n' "$(<candidate)" >large.yaml
  for ((copy = 1; copy <= copies; copy++)); do
    echo "  /opt/$copy: {from: payload}" >>large.yaml
  done
  timed "$ingot" build large.yaml --engine none --compression zstd --push "$registry/built"
  tail -n 1 "$work/output" >large-candidate
  rm -r payload
}

add_ca_to() {
  forget
  new_root
  printf 'version: 1\nname: ca\nbase: {from: "%s"}\ntrust: {certificates: root.crt}\n' "$(<"$1")" >sized.yaml
  timed "$ingot" build sized.yaml --engine none --cache-from "$registry/built" --push "$registry/built"
}

at_large() { add_ca_to large-candidate; }
at_usual() { add_ca_to candidate; }

once built
repeats=1 compare "Add files up to $large MB with zstd, and push (one run)" add_copies
repeats=1 compare "Add a CA at $large MB, the first time (one run)" at_large
samples=/dev/null at_usual
repeats=$((repeats * 3))
compare "Add a CA at $large MB, on an empty runner" at_large "The same at $size MB" at_usual
