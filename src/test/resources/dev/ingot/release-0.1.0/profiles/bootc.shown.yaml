version: 1
name: bootc
base:
  from:
    - registry.example.com/bootc:9
  packageManager: dnf
kernel:
  packages:
    - kernel
    - systemd
    - dracut
  dkms:
    - amdgpu-dkms=6.10.5
  load:
    - amdgpu
  block:
    - radeon
  options:
    amdgpu: noretry=1
  args:
    - iommu=pt
units:
  - sshd.service
kind: bootc
accelerator:
  vendor: rocm
checks:
  bootc:
    type: bootc
    units:
      - sshd.service
  modules:
    type: modules
    names:
      - amdgpu
    dkms:
      - amdgpu-dkms=6.10.5
  units:
    type: units
    names:
      - sshd.service
    timeout: 5m
  loaded:
    type: loaded
    names:
      - amdgpu
    blocked:
      - radeon
  kernel-args:
    type: kernel-args
    args:
      - iommu=pt
  devices:
    type: devices
    vendor: rocm
    wait: 3m
  quick:
    type: command
    run: true
    stage: hardware
    needs: []
  own-bootc:
    type: bootc
    units:
      - chronyd.service
    allowInVar:
      - /var/lib/vendor
    stage: image
    timeout: 2m
    wait: 10
    needs:
      - bootc
    level: fail
    default: true
  own-modules:
    type: modules
    names:
      - amdgpu
      - amdttm
    outOfTree:
      - amdgpu
    dkms:
      - amdgpu-dkms
    firmware:
      amdgpu:
        - amdgpu/gc_9_4_3_mec.bin
    signer: Example Signer
    stage: image
    timeout: 2m
    wait: 10
    needs:
      - bootc
    level: fail
    default: true
  own-loaded:
    type: loaded
    names:
      - amdttm
    blocked:
      - nouveau
    stage: boot
    timeout: 2m
    wait: 10
    needs:
      - bootc
    level: fail
    default: true
  own-units:
    type: units
    names:
      - chronyd.service
    ignore:
      - kdump.service
    stage: boot
    timeout: 2m
    wait: 10
    needs:
      - bootc
    level: fail
    default: true
  own-kernel-args:
    type: kernel-args
    args:
      - quiet
    stage: boot
    timeout: 2m
    wait: 10
    needs:
      - bootc
    level: fail
    default: true
publish:
  require:
    - boot
