# yaml-language-server: $schema=%s
version: 1
name: %s
%s

packages: [git]

# pip: [numpy]

# trust:                      # behind a proxy that inspects TLS
#   certificates: [proxy-root.pem]

# Checks are stored in the image. Packages, certificates and the like are checked automatically.
checks:
  git: {type: command, run: git --version, stdout: ^git version}
%s