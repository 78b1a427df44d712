# The kernel itself, memory, disks and network adapters. docs/reference/kernel-log.md explains the format.
- from: ["bug", "[#", "unable to handle", "kernel panic", "lockup"]
  rules:
    - status: fail
      summary: a processor locked up
      remedy: Restart the machine. The trace that follows in the log shows where it was stuck.
      match: ['soft lockup - cpu', 'hard lockup on cpu']
    - status: fail
      cause: either
      summary: the kernel crashed
      remedy: Restart the machine. If the trace in the log names a driver, use a release of it that supports this kernel.
      match:
        - 'bug: (?:kernel null pointer|unable to handle|scheduling while atomic|bad page|stack guard page)'
        - 'unable to handle kernel '
        - 'kernel bug at '
        - 'kernel panic - not syncing'
        - ' \[#\d{1,6}\](?<=[0-9a-f]{4} \[#\d{1,6}\])' # Every oops has an error code and a count.
- from: ["rip: ", "warning: ", "pc : "]
  rules:
    - status: warn
      summary: the kernel printed a trace in $1
      remedy: Read the trace in the log, and use a release of that driver that supports this kernel.
      match: ['\+0x[0-9a-f]{1,8}/0x[0-9a-f]{1,8} \[(amdgpu|amdkcl|amdttm|habanalabs\w{0,10}|i915|nvidia\w{0,10}|xe)\]']
- from: ["stall", "blocked for", "unregister_netdevice"]
  rules:
    - status: warn
      summary: the kernel stalled, so timings cannot be trusted
      remedy: The trace that follows in the log shows what it waited for.
      match: ['self-detected stall', 'detected stalls on', 'blocked for more than \d', 'waiting for \S{1,20} to become free']
- from: ["killed process", "file-max", "segfault at", "module"]
  rules:
    - status: warn
      summary: a process was killed because the machine or a container ran out of memory
      remedy: Use less memory, or raise the limit.
      match: ['killed process \d']
    - status: warn
      summary: the machine reached its limit of open files
      remedy: Raise fs.file-max.
      match: ['file-max limit \d{1,20} reached']
    - status: warn
      summary: a program crashed in $1
      remedy: If it happens again, check the links between the cards, and the library's version.
      match: ['segfault at .{1,150} in (lib(?:[nrh]ccl|hcl|cuda|amdhip64|hsa-runtime64|synapse|ze_intel_gpu))\.so']
    - status: warn
      cause: software
      summary: the kernel refused an unsigned module
      remedy: Sign the module with a key that the machine has enrolled, or turn Secure Boot off.
      match: ['unsigned module loading is restricted', 'loading of (?:unsigned module|module with unavailable key) is rejected']
- from: ["edac ", "memory failure"]
  rules:
    - status: fail
      summary: uncorrectable error in the machine's memory
      remedy: Replace the memory module that the log or the machine's event log names.
      match: ['edac \S{1,20}: [1-9]\d{0,9} ue ', 'memory failure: 0x']
    - status: warn
      summary: corrected error in the machine's memory
      remedy: No data was lost. If it repeats, replace the memory module that the log names.
      match: ['edac \S{1,20}: [1-9]\d{0,9} ce ']
- from: ["filesystem", "i/o error", "ext4-fs error"]
  rules:
    - status: fail
      summary: a file system stopped after an error
      remedy: Check the disk, and repair the file system.
      match: ['remounting filesystem read-only', 'shutting down filesystem(?<!shutdown received\. shutting down filesystem)']
    # Healthy machines log errors for empty floppy and optical drives, and for detached images.
    - status: warn
      summary: a disk or its file system reported an error
      remedy: Check the disk that the log names.
      match: ['i/o error(?:,| on) dev(?:ice)? (?!fd\d|sr\d|loop\d|nbd\d)', 'ext4-fs error']
- from: [mlx5_core]
  rules:
    # "Insufficient power on the PCIe slot" is left out: healthy machines log it at every boot.
    - status: warn
      summary: a network adapter reported a fault
      remedy: Work across machines may fail. Check the adapter's cooling, cable and firmware.
      match: ['high temperature', 'health compromised', 'will cause a leak of a command resource']
