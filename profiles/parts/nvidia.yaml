# Settings shared by the bootable and container images for NVIDIA. One repository has the driver and CUDA.
version: 1
name: nvidia

vars:
  nvidia-url: https://developer.download.nvidia.com/compute/cuda/repos/rhel9/x86_64 # For Arm, replace x86_64 with sbsa.
  nvidia-key: https://developer.download.nvidia.com/compute/cuda/repos/rhel9/x86_64/D42D0685.pub

base:
  packageManager: dnf

repositories:
  nvidia: {url: "${{ nvidia-url }}", keys: ["${{ nvidia-key }}"]}

accelerator: {vendor: nvidia}

checks:
  nvidia-smi: {type: nvidia-smi}
  kernel-log: {type: kernel-log}
