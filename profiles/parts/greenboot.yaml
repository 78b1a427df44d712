# Rolls back an upgrade if the accelerator does not start. A machine with a missing card also reboots.
version: 1
name: greenboot
kind: bootc

vars:
  greenboot-wait: "300" # How many seconds to wait for the cards.

packages: [greenboot]

run:
  - systemctl enable greenboot-healthcheck.service # This also enables the units in its Also= setting.

units: [greenboot-healthcheck.service]

files:
  # greenboot runs this with bash, and sets no time limit.
  /usr/lib/greenboot/check/required.d/50-accelerator.sh:
    mode: "0755"
    text: |
      #!/bin/bash
      for variables in /etc/profile.d/ingot-*.sh; do
        [ ! -r "$variables" ] || . "$variables"
      done
      ready() {
        for check in /usr/libexec/ingot/preflight /usr/libexec/ingot/ready.d/*; do
          [ ! -e "$check" ] || timeout -k 5 60 "$check" || return
        done
      }
      until said=$(ready 2>&1); do
        [ "$SECONDS" -lt "${{ greenboot-wait }}" ] || { echo "$said"; exit 1; }
        sleep 5
      done
      echo "$said"
  # Ingot's VM has neither cards nor a boot loader.
  /usr/lib/systemd/system/greenboot-healthcheck.service.d/not-in-vm.conf:
    text: |
      [Unit]
      ConditionKernelCommandLine=!ingot.vm

checks:
  # The boot does not finish until greenboot's health check does.
  units: {timeout: 12m}
  # If greenboot-wait were not a number, the script would not wait, and a healthy server would roll back.
  greenboot-wait:
    type: command
    run: |
      [ "${{ greenboot-wait }}" -ge 0 ] || { echo "greenboot-wait must be a number of seconds"; exit 1; }
      echo "greenboot waits ${{ greenboot-wait }} s for the cards"
