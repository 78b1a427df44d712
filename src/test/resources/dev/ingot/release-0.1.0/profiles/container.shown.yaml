version: 1
name: container
description: Every key of a container image
vars:
  jq: 1.6-2.1
  cards: 2
base:
  from:
    - registry.example.com/debian:12
    - bootstrap:debian/bookworm
  packageManager: apt
buildEnv:
  PIP_INDEX_URL: https://pypi.example.com/simple
repositories:
  vendor:
    url: https://apt.example.com
    suite: bookworm
    components:
      - main
      - extra
    priority: 600
    keys:
      - https://apt.example.com/key.asc
packages:
  - git
  - jq=1.6-2.1
pip:
  - openvino==2026.4.1
  - transformers[torch]>=4.49,<4.58
python:
  interpreter: python3.11
  basePackages: true
run:
  - echo '$${{ kept }}' "$HOME"
trust:
  certificates:
    - /mnt/profiles/root.crt
files:
  /etc/motd:
    from: /mnt/profiles/motd
    mode: '0640'
    owner: 1000:1000
  /etc/pip.conf:
    text: |
      [global]
    early: true
env:
  VERSION: '3.10'
  ANSWER: 'no'
libraryPaths:
  - openvino/libs
  - /opt/lib
labels:
  com.example.team: ci
user: 1000
workdir: /home/ci
entrypoint:
  - /bin/sh
  - -c
cmd:
  - bash
kind: container
accelerator:
  vendor: intel-gpu
  count: 2
checks:
  devices:
    type: devices
    vendor: intel-gpu
    count: 2
  packages:
    type: packages
    names:
      - git
      - jq=1.6-2.1
    packageManager: apt
  python:
    type: python
    requirements:
      - openvino==2026.4.1
      - transformers[torch]>=4.49,<4.58
  trust:
    type: trust
    fingerprints:
      - sha256:91ac6742da7c480a8824e15ef4db1f9ce07dbcb1a8d0c508665c9682a072d6a9
  policy:
    type: policy
    denyPackages:
      - conda*
    denyLicenses:
      - AGPL*
    denyRepositories:
      - multiverse
      - unsigned
    denyPaths:
      - /**/id_rsa
    unknownLicense: deny
    allow:
      - package: ghostscript
        reason: Not shipped
      - license: AGPL-3.0-only
        reason: Reviewed
      - repository: multiverse
        reason: Firmware
      - path: /opt/test/id_rsa
        reason: A test key
  file:
    type: file
    path: /etc/motd
    contains: Welcome
    mode: '0640'
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  quick:
    type: command
    run: true
    stage: hardware
    needs: []
  command:
    type: command
    run: |
      printf 'grüße\t"✓" \\ </a>\n'
      exit 2
    stdout: ^gr\S+e
    exit: 2
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  own-packages:
    type: packages
    names:
      - bash
      - sed=4.9
    packageManager: dnf
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  libraries:
    type: libraries
    paths:
      - libOpenCL.so.1
      - /opt/lib/*.so
    namedIn:
      - /etc/OpenCL/vendors/intel.icd
    stage: image
    timeout: 90s
    wait: 5s
    needs: []
    level: warn
    default: false
  own-python:
    type: python
    requirements:
      - six==1.16.0
    imports:
      - six
    interpreter: python3.12
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  own-trust:
    type: trust
    fingerprints:
      - 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  own-policy:
    type: policy
    denyPackages:
      - telnet
    denyLicenses:
      - SSPL*
    denyRepositories:
      - universe
    denyPaths:
      - /root/.ssh
    unknownLicense: warn
    allow:
      - package: ghostscript
        reason: Not shipped
      - license: AGPL-3.0-only
        reason: Reviewed
      - repository: multiverse
        reason: Firmware
      - path: /opt/test/id_rsa
        reason: A test key
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  own-devices:
    type: devices
    vendor: nvidia
    count: 4
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - quick
    level: warn
    default: false
  kernel-log:
    type: kernel-log
    since: run
    ignore:
      - harmless
    fail:
      - fatal \d+
    warn:
      - odd
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - quick
    level: warn
    default: false
  framework:
    type: framework
    vendor: rocm
    count: 2
    names:
      - torch
      - onnxruntime
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  mount:
    type: mount
    path: /cache
    writable: false
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - quick
    level: warn
    default: false
  service:
    type: service
    run: serve --port "$PORT"
    env:
      MODEL: tiny
    port: 8080
    vendor: gaudi
    count: 1
    ready:
      path: /health
      body: '{}'
      status: 204
    requests:
      generate:
        path: /generate
        body: '{"inputs": "2 + 2 ="}'
        status: 201
        text: generated
        json:
          choices.0.text: ' 4'
        concurrency: 4
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  entrypoint:
    type: service
    args:
      - --model
      - tiny
    vendor: intel-gpu
    count: 2
    requests:
      root:
        path: /
    needs:
      - devices
  opencl:
    type: opencl
    count: 1
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  openvino:
    type: openvino
    device: GPU
    count: 1
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  rdma:
    type: rdma
    count: 8
    links: true
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  hl-smi:
    type: hl-smi
    count: 8
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  rocminfo:
    type: rocminfo
    count: 2
    targets:
      - gfx942
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  migraphx:
    type: migraphx
    count: 2
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  nvidia-smi:
    type: nvidia-smi
    count: 4
    stage: hardware
    timeout: 90s
    wait: 5s
    needs:
      - devices
      - quick
    level: warn
    default: false
  defaults:
    type: openvino
    count: 2
    needs:
      - devices
policy:
  denyPackages:
    - conda*
  denyLicenses:
    - AGPL*
  denyRepositories:
    - multiverse
    - unsigned
  denyPaths:
    - /**/id_rsa
  unknownLicense: deny
  allow:
    - package: ghostscript
      reason: Not shipped
    - license: AGPL-3.0-only
      reason: Reviewed
    - repository: multiverse
      reason: Firmware
    - path: /opt/test/id_rsa
      reason: A test key
publish:
  require:
    - image
    - hardware
