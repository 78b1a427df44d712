# shellcheck shell=bash disable=SC2034,SC2154 # The rows use the variables, and scripts/bench sets some.
# What the rows share. All of it is in $work, but for the Debian base, which is kept between runs.
ingot=$root/scripts/ingot
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# A Podman and an Ingot of our own, and a registry at $registry.
set_up() {
  mkdir tmp
  cat >storage.conf <<CONF
[storage]
driver = "overlay"
graphroot = "$work/engine"
rootless_storage_path = "$work/engine"
runroot = "$work/run"
CONF
  # As nested CI runners need it.
  cat >containers.conf <<CONF
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
CONF
  : >registries.conf
  export CONTAINERS_STORAGE_CONF=$work/storage.conf CONTAINERS_CONF=$work/containers.conf
  export CONTAINERS_REGISTRIES_CONF=$work/registries.conf
  export INGOT_HOME=$work/home INGOT_ENGINE=podman TMPDIR=$work/tmp
  unset CONTAINER_HOST CONTAINER_CONNECTION
  quietly "$ingot" --version # Builds it, and its class archive.
  start_registry registry
}

# Sets the variable of that name to its address, and keeps its content in the directory of that name.
start_registry() {
  local address='' tries
  printf 'version: 0.1\nstorage: {filesystem: {rootdirectory: "%s"}}\nhttp: {addr: "127.0.0.1:0"}\n' "$work/$1" >"$1.yml"
  : >"$1.log"
  serve "$1.log" env -i PATH="$PATH" docker-registry serve "$1.yml"
  for ((tries = 0; tries < 300 && ${#address} == 0; tries++)); do
    sleep 0.1
    address=$(sed -n 's/.*listening on \([0-9.:]*\).*/\1/p' "$1.log")
  done
  [[ $address ]] || die "The registry did not start: $(<"$1.log")"
  printf '[[registry]]\nlocation = "%s"\ninsecure = true\n' "$address" >>registries.conf
  declare -g "$1=$address"
}

remove_engine() {
  [[ -d $work/engine ]] || return 0
  podman rm --all --force >/dev/null || true
  if ((EUID == 0)); then
    umount --recursive --lazy "$work/engine/overlay" 2>/dev/null || true
  else # Its files belong to the user's subordinate ids.
    podman unshare rm -rf "$work/engine" || true
  fi
}

# Leaves Ingot with no cache and no state.
forget() {
  rm -rf "$INGOT_HOME"
}

# The same, and an engine with no image.
empty_runner() {
  forget
  quietly podman rmi --all --force
}

# Writes root.crt anew, so that no run finds its layer in the registry.
new_root() {
  quietly openssl req -x509 -newkey rsa:2048 -nodes -keyout /dev/null -out root.crt -days 365 \
    -subj '/CN=Bench Root' -addext keyUsage=keyCertSign
}

# Debian, as $registry/base.
base() {
  local kept=${XDG_CACHE_HOME:-$HOME/.cache}/ingot-tests/bench-base.tar
  if [[ ! -f $kept ]]; then
    mkdir -p "${kept%/*}"
    TMPDIR=/tmp quietly mmdebstrap --variant=apt --include=ca-certificates,curl --format=tar bookworm "$kept.part"
    mv "$kept.part" "$kept"
  fi
  quietly podman import --change 'ENV PATH=/usr/sbin:/usr/bin' "$kept" "$registry/base"
  quietly podman push "$registry/base"
  stat -c %s "$kept" >base.size
}

# payload.tar: this machine's own libraries and data, picked evenly until the image has its size.
payload() {
  local wanted=$((size * 1000000 - $(<base.size)))
  find /usr/lib /usr/share -xdev -type f -readable -size -200M -printf '%s %p\n' 2>/dev/null | sort -k 2 >found || true
  awk -v wanted="$wanted" 'NR == FNR { all += $1; next }
    { seen += $1 } taken < seen * wanted / all && taken + $1 <= wanted { taken += $1; print substr($0, length($1) + 3) }
    END { exit all < wanted }' found found >picked ||
    die "/usr/lib and /usr/share hold too little for that image. Lower --size."
  quietly tar -C / -cf payload.tar --verbatim-files-from -T "$work/picked"
}

# image.yaml, whose one step unpacks the payload onto the base, and ca.yaml, which adds root.crt.
profiles() {
  once base
  once payload
  local digest upload
  digest=sha256:$(sha256sum payload.tar | cut -d ' ' -f 1)
  upload=$(curl -fsS --noproxy '*' -X POST -o /dev/null -D - "http://$registry/v2/payload/blobs/uploads/" |
    sed -n 's/^Location: \(.*\)\r/\1/p')
  quietly curl -fsS --noproxy '*' -T payload.tar "$upload&digest=$digest"
  cat >image.yaml <<YAML
version: 1
name: bench
base: {from: "$registry/base"}
run: ["curl -fsS --noproxy '*' http://$registry/v2/payload/blobs/$digest | tar -x -C /opt"]
checks: {payload: {type: file, path: /opt/usr}}
YAML
  printf 'version: 1\nname: bench\nextends: image.yaml\ntrust: {certificates: root.crt}\n' >ca.yaml
}

# Builds image.yaml into $registry/built. The file "candidate" holds the result's reference.
built() {
  once profiles
  quietly "$ingot" build image.yaml --push "$registry/built"
  tail -n 1 "$work/output" >candidate
}

# The same image in the engine, as localhost/ingot/bench.
in_engine() {
  once built
  quietly "$ingot" build image.yaml --cache-from "$registry/built"
}

# How a CA is added without Ingot, on an empty runner. It is pushed beside its base.
podman_adds_a_ca() {
  empty_runner
  new_root
  mkdir -p context && cp root.crt context/
  printf 'FROM %s\nCOPY root.crt /usr/local/share/ca-certificates/\nRUN update-ca-certificates\n' "$(<candidate)" >context/Containerfile
  # shellcheck disable=SC2016
  timed sh -ec 'podman build -q --network=host -t "$0" context; podman push -q "$0"' "$registry/built:by-podman"
}
