# AlmaLinux 9 with the tools that every CI job needs.
version: 1
name: almalinux-ci

vars:
  base: docker.io/library/almalinux:9

base:
  from: ${{ base }}
  packageManager: dnf

packages: [git, tar, gzip, findutils]

checks:
  git: {type: command, run: git --version, stdout: ^git version}
