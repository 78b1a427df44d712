# shellcheck shell=sh
# Runs a node, as process 1 of namespaces of its own. Arguments: NAME ADDRESS.
name=$1 address=$2 lab=$PWD
ip address add "$address/32" dev lo
for folder in /run /var/lib /var/log; do mount -t tmpfs node $folder; done
mount --make-rshared /
ln -s null /dev/kmsg
mkdir -p /sys/class/net

# A kubelet insists on these values. The machine's own stay as they are.
for setting in vm/overcommit_memory=1 kernel/panic=10 kernel/panic_on_oops=1; do
  file=$(mktemp -p /run)
  echo "${setting#*=}" >"$file"
  mount --bind "$file" "/proc/sys/${setting%=*}"
done

mkdir /run/cni
cat >/run/cni/pods.conflist <<END
{"cniVersion": "0.3.1", "name": "pods", "plugins": [
  {"type": "ptp", "ipam": {"type": "host-local", "subnet": "10.${address##*.}.0.0/24"}}]}
END
plugins=/usr/lib/cni
[ -d $plugins ] || plugins=/usr/libexec/cni

cat >/run/containerd.toml <<END
version = 2
[plugins."io.containerd.internal.v1.opt"]
path = "/run/opt"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$(cat image)"
disable_apparmor = true
restrict_oom_score_adj = true
cni = {bin_dir = "$plugins", conf_dir = "/run/cni"}
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
base_runtime_spec = "$lab/$name/spec.json"
END

cat >/run/kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: $address
healthzPort: 0
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
volumePluginDir: /run/volume-plugins
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failCgroupV1: false
failSwapOn: false
makeIPTablesUtilChains: false
protectKernelDefaults: true
oomScoreAdj: 0
maxOpenFiles: 10000
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 1Mi}
nodeStatusUpdateFrequency: 2s
resolvConf: ""
END

containerd --config /run/containerd.toml &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.1; done
"$(cat kubelet)" --config /run/kubelet.yaml --kubeconfig admin.conf --hostname-override "$name" --node-ip "$address" &
wait $!
