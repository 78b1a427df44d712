# Bootable AlmaLinux 9. The vendors' drivers target RHEL's kernels, and CentOS Stream's are too new.
version: 1
name: almalinux-bootc
extends: parts/el9
kind: bootc

vars:
  base: quay.io/almalinuxorg/almalinux-bootc:9

base:
  from: ${{ base }}
