x-common: &common {timeout: 90s, wait: 5s, needs: [quick], level: warn, default: false}
version: 1
name: container
description: Every key of a container image
extends: parent.yaml
kind: container
vars: {cards: 2}
buildEnv: {PIP_INDEX_URL: "https://pypi.example.com/simple"}
repositories:
  vendor:
    url: https://apt.example.com
    suite: bookworm
    components: [main, extra]
    priority: 600
    keys: [https://apt.example.com/key.asc]
packages: ["jq=${{ jq }}"]
pip: !replace [openvino==2026.4.1, "transformers[torch]>=4.49,<4.58"]
python: {interpreter: python3.11, basePackages: true}
run: ["echo '$${{ kept }}' \"$HOME\""]
trust: {certificates: [root.crt]}
files:
  /etc/motd: {from: motd, mode: 0640, owner: "1000:1000"}
  /etc/pip.conf: {text: "[global]\n", early: true}
env: {VERSION: 3.10, ANSWER: no}
libraryPaths: [openvino/libs, /opt/lib]
labels: {com.example.team: ci}
user: "1000"
workdir: /home/ci
entrypoint: [/bin/sh, -c]
cmd: [bash]
accelerator: {vendor: intel-gpu, count: "${{ cards }}"}
policy:
  denyPackages: ["conda*"]
  denyLicenses: ["AGPL*"]
  denyRepositories: [multiverse, unsigned]
  denyPaths: ["/**/id_rsa"]
  unknownLicense: deny
  allow: &exceptions
    - {package: ghostscript, reason: Not shipped}
    - {license: AGPL-3.0-only, reason: Reviewed}
    - {repository: multiverse, reason: Firmware}
    - {path: /opt/test/id_rsa, reason: A test key}
publish: {require: [image, hardware]}
checks:
  removed: null
  quick: {type: command, run: "true", stage: hardware, needs: []}
  command:
    <<: *common
    type: command
    stage: hardware
    run: |
      printf 'grüße\t"✓" \\ </a>\n'
      exit 2
    stdout: ^gr\S+e
    exit: 2
  file: {<<: *common, stage: hardware, contains: Welcome, mode: 0640}
  own-packages: {<<: *common, type: packages, stage: hardware, names: [bash, sed=4.9], packageManager: dnf}
  libraries: {<<: *common, type: libraries, stage: image, needs: [], paths: [libOpenCL.so.1, /opt/lib/*.so], namedIn: /etc/OpenCL/vendors/intel.icd}
  own-python: {<<: *common, type: python, stage: hardware, requirements: [six==1.16.0], imports: [six], interpreter: python3.12}
  own-trust: {<<: *common, type: trust, stage: hardware, fingerprints: [0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef]}
  own-policy:
    <<: *common
    type: policy
    stage: hardware
    denyPackages: [telnet]
    denyLicenses: ["SSPL*"]
    denyRepositories: [universe]
    denyPaths: [/root/.ssh]
    unknownLicense: warn
    allow: *exceptions
  own-devices: {<<: *common, type: devices, stage: hardware, vendor: nvidia, count: 4}
  kernel-log: {<<: *common, type: kernel-log, stage: hardware, since: run, ignore: [harmless], fail: [fatal \d+], warn: [odd]}
  framework: {<<: *common, type: framework, stage: hardware, vendor: rocm, count: 2, names: [torch, onnxruntime]}
  mount: {<<: *common, type: mount, stage: hardware, path: /cache, writable: false}
  service:
    <<: *common
    type: service
    stage: hardware
    run: serve --port "$PORT"
    env: {MODEL: tiny}
    port: 8080
    vendor: gaudi
    count: 1
    ready: {path: /health, body: "{}", status: 204}
    requests:
      generate: {path: /generate, body: '{"inputs": "2 + 2 ="}', status: 201, text: generated, json: {choices.0.text: " 4"}, concurrency: 4}
  entrypoint: {type: service, args: [--model, tiny], requests: {root: {path: /}}}
  opencl: {<<: *common, type: opencl, stage: hardware, count: 1}
  openvino: {<<: *common, type: openvino, stage: hardware, device: GPU, count: 1}
  rdma: {<<: *common, type: rdma, stage: hardware, count: 8, links: true}
  hl-smi: {<<: *common, type: hl-smi, stage: hardware, count: 8}
  rocminfo: {<<: *common, type: rocminfo, stage: hardware, count: 2, targets: [gfx942]}
  migraphx: {<<: *common, type: migraphx, stage: hardware, count: 2}
  nvidia-smi: {<<: *common, type: nvidia-smi, stage: hardware, count: 4}
  defaults: {type: openvino}
