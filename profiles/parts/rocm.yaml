# Settings shared by the bootable and container images for ROCm.
version: 1
name: rocm
extends: parts/el9

vars:
  rocm: 7.2.4 # Omit a final .0: write 7.2.0 as 7.2.
  rocm-url: https://repo.radeon.com/rocm/el9/${{ rocm }}/main
  rocm-key: https://repo.radeon.com/rocm/rocm.gpg.key

repositories:
  # The priority is needed because EPEL has older packages with the same names.
  rocm: {url: "${{ rocm-url }}", keys: ["${{ rocm-key }}"], priority: 50}

packages: [rocminfo]

libraryPaths: [/opt/rocm/lib]

env:
  PATH: /opt/rocm/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
  ROCM_PATH: /opt/rocm

accelerator: {vendor: rocm}

checks:
  rocm-runtime: {type: libraries, paths: /opt/rocm/lib/libhsa-runtime64.so.1}
  rocminfo: {type: rocminfo}
  kernel-log: {type: kernel-log}
