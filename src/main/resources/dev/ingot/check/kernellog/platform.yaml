# The PCIe bus, the machine, and the log itself. docs/reference/kernel-log.md explains the format.
- from: ["amdgpu 0", "habanalabs 0", "i915 0", "nvidia 0", "xe 0"]
  rules:
    - status: fail
      summary: a card no longer answers on the bus
      remedy: Power-cycle the machine. If it happens again, check the card's power and seating.
      match: ['device inaccessible', 'not ready \d{1,9}ms after .{1,40}; giving up']
- from: ["dmar:", "amd-vi:"]
  rules:
    - status: warn
      summary: the IOMMU refused a device's access to memory
      remedy: If the device is an accelerator, its transfer was lost. Most vendors advise iommu=pt.
      match: ['fault addr', 'io_page_fault']
- from: ["pcie", "aer:", "dpc:", "hardware error", "mce:"]
  rules:
    # "Uncorrectable" contains "correctable", so the fault comes first.
    - status: fail
      summary: uncorrectable PCIe error
      remedy: Reseat or replace the device at that address, or the one behind that port.
      match:
        - 'bus error: severity=uncorrect'
        - 'aer: (?:multiple )?uncorrect'
        - 'dpc: containment event'
        - 'aer: device recovery failed'
    - status: warn
      summary: corrected PCIe error
      remedy: No data was lost. If it repeats, reseat the device at that address.
      match:
        - 'bus error: severity=correct'
        - 'aer: (?:multiple )?correct'
    - status: warn
      summary: a PCIe slot lost its link
      remedy: Unless something was unplugged, reseat the device in that slot.
      match: ['pciehp: slot\(.{1,40}\): (?:link down|card not present)']
    # Only a record of the running system has a number in braces.
    - status: warn
      summary: the firmware kept a hardware error from before this boot
      remedy: Read the whole record in the kernel log, and the machine's event log.
      match: ['\[hardware error(?<!\}\[hardware error)\]: event severity: ']
    - status: fail
      summary: the machine reported a hardware error
      remedy: Read the whole record in the kernel log, and the machine's event log.
      match: ['event severity: (?:fatal|recoverable)', 'uncorrected hardware memory error']
    - status: warn
      summary: the machine reported a corrected hardware error
      remedy: No data was lost. If it repeats, read the machine's event log.
      match: ['event severity: corrected']
    - status: warn
      summary: a processor logged a machine check
      remedy: The log does not give the severity. Check rasdaemon or mcelog.
      match: ['machine check events logged']
- from: ["journal", "missed "]
  rules:
    - status: warn
      prominent: true
      summary: "lines were lost: the journal fell behind the kernel"
      remedy: Enlarge the buffer with log_buf_len=16M.
      match: ['missed \d+ kernel messages', 'kmsg buffer overrun']
