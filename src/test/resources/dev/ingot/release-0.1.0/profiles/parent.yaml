version: 1
name: parent
vars: {jq: "1.6-2.1", cards: 1}
base: {from: [registry.example.com/debian:12, "bootstrap:debian/bookworm"], packageManager: apt}
packages: [git, jq=1.5]
pip: [dropped]
checks:
  removed: {type: command, run: "false"}
  file: {type: file, path: /etc/motd}
