x-common: &common {timeout: 2m, wait: 10, needs: [bootc], level: fail, default: true}
version: 1
name: bootc
kind: bootc
base: {from: registry.example.com/bootc:9, packageManager: dnf}
kernel:
  packages: [kernel, systemd, dracut]
  dkms: [amdgpu-dkms=6.10.5]
  load: [amdgpu]
  block: [radeon]
  options: {amdgpu: noretry=1}
  args: [iommu=pt]
units: [sshd.service]
accelerator: {vendor: rocm}
publish: {require: boot}
checks:
  quick: {type: command, run: "true", stage: hardware, needs: []}
  own-bootc: {<<: *common, type: bootc, stage: image, units: [chronyd.service], allowInVar: [/var/lib/vendor]}
  own-modules:
    <<: *common
    type: modules
    stage: image
    names: [amdgpu, amdttm]
    outOfTree: [amdgpu]
    dkms: [amdgpu-dkms]
    firmware: {amdgpu: [amdgpu/gc_9_4_3_mec.bin]}
    signer: Example Signer
  own-loaded: {<<: *common, type: loaded, stage: boot, names: [amdttm], blocked: [nouveau]}
  own-units: {<<: *common, type: units, stage: boot, names: [chronyd.service], ignore: [kdump.service]}
  own-kernel-args: {<<: *common, type: kernel-args, stage: boot, args: [quiet]}
