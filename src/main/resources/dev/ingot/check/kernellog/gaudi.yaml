# docs/reference/kernel-log.md explains the format.
- from: [habanalabs, "accel accel", hbl_, hlib_]
  rules:
    - status: fail
      cause: software
      summary: a Gaudi module does not match the kernel
      remedy: Build every habanalabs module for this kernel, and load ib_uverbs before habanalabs_ib.
      match: ['unknown symbol', 'disagrees about version of symbol', 'version magic .{1,200} should be']
    - status: fail
      cause: software
      summary: Gaudi firmware is missing
      remedy: Install the habanalabs-firmware that matches the driver's release.
      match: ['firmware load for habanalabs/\S{1,200} failed', 'failed to load habanalabs/', 'firmware file \S{1,200} is not found']
    - status: fail
      cause: either
      summary: a Gaudi card is not usable
      remedy: Reload the driver or power-cycle the machine. Driver and firmware must be from the same release.
      match:
        - 'device is not usable'
        - 'failed to initialize the h/w'
        - 'failed to communicate with device cpu'
        - 'stopping hard reset'
        - 'errors in device boot'
        - 'fatal error during habanalabs device init'
        - 'probe (?:of \S{1,20}|with driver \S{1,20}) failed'
    - status: fail
      summary: a Gaudi card stopped answering
      remedy: Reset the card. If it happens again, replace it.
      match:
        - 'heartbeat failed'
        - 'heartbeat event was not received'
        - 'raising fatal event'
        - 'device cpu packet timeout \(status'
        - 'cpld shutdown event'
        - 'pci (?:frozen|failure) state error'
    - status: fail
      summary: uncorrectable memory error on a Gaudi card
      remedy: Reset the card. If it happens again, replace it.
      match:
        - 'critical ecc error(?<!non-critical ecc error)'
        - 'double-bit ecc'
        - 'interrupt \d{1,5} [(\[].{0,60}_derr'
        - 'ecc error detected.{1,200} critical 1'
        - 'system critical error interrupt'
        - 'derr(?:: |=)[1-9]'
    - status: warn
      summary: memory error on a Gaudi card
      remedy: The driver does not call it critical. If it repeats, replace the card.
      match: ['ecc error', 'system non-critical error interrupt', 'serr(?:: |=)[1-9]']
    - status: fail
      cause: either
      summary: a Gaudi card has no RDMA device
      remedy: Load ib_uverbs, and the habanalabs_ib that matches the driver's release.
      match: ['failed to (?:register|init\w{0,10}) ib device']
    - status: warn
      summary: a Gaudi card was reset
      remedy: Work that ran on it was lost. The preceding log lines give the cause.
      match: ['successfully finished resetting', 'going to reset device']
    - status: warn
      summary: a Gaudi card was throttled, so timings cannot be trusted
      remedy: Check the machine's cooling and power supply.
      match: ['clock throttling due to', 'received high temp']
    - status: warn
      summary: a Gaudi link went down
      remedy: If it flaps, leave the interfaces of uncabled ports unmanaged and down.
      match: ['port \d{1,3}: link down']
    - status: warn
      summary: a workload raised an error on a Gaudi card
      remedy: The card still works. See the workload's logs under $HABANA_LOGS.
      match:
        - 'unexpected user error interrupt'
        - 'page fault on va'
        - 'command submission \d{1,20} has not finished in '
        - 'razwi'
        - 'received qp err'
    - status: warn
      summary: habanalabs ignored a parameter
      remedy: The kernel's own module may have been loaded instead of the vendor's.
      match: ['unknown parameter']
