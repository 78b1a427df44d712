# Proven: its steps run against stand-ins for Intel's packages and wheel. Never built from Intel's repository or PyPI, never run on a GPU
version: 1
name: intel-gpu-ci
description: Ubuntu with Intel's GPU driver, the OpenVINO wheel and git, for CI jobs
extends: parts/intel-gpu

vars:
  ubuntu: noble
  openvino: 2026.4.1
  intel-repository: https://repositories.intel.com/gpu/ubuntu
  intel-key: https://repositories.intel.com/gpu/intel-graphics.key

base:
  from: docker.io/library/ubuntu:${{ ubuntu }}
  packageManager: apt

# Ubuntu's own driver predates recent GPUs, and a driver lists only the GPUs that it supports.
repositories:
  intel-gpu:
    url: ${{ intel-repository }}
    suite: ${{ ubuntu }}
    components: unified
    keys: ${{ intel-key }}

packages: [curl]

pip:
  - openvino==${{ openvino }}

libraryPaths: [openvino/libs]

checks:
  python: {imports: [openvino]}
  openvino-plugin: {type: libraries, paths: libopenvino_intel_gpu_plugin.so}
  openvino: {type: openvino}
