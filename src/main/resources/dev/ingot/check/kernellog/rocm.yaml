# docs/reference/kernel-log.md explains the format.
- rules:
    - status: warn
      prominent: true
      summary: the GPU run list is oversubscribed, so timings cannot be trusted
      remedy: Results are correct, but slow. Use fewer processes or queues on each GPU (GPU_MAX_HW_QUEUES).
      match: ['list is (?:getting )?over-?subscribed']
- from: [amdgpu, kfd, amdkcl, amdttm, amd_sched, amdxcp, amddrm]
  rules:
    - status: fail
      cause: software
      summary: an amdgpu module does not match the kernel
      remedy: Build amdgpu and its helper modules for this kernel, and rebuild the initramfs.
      match: ['unknown symbol', 'disagrees about version of symbol', 'version magic .{1,200} should be']
    - status: warn
      cause: software
      summary: an amdgpu firmware file is missing
      remedy: Install the firmware of the driver's release, in the initramfs too. Some files are optional.
      match: ['firmware load for amdgpu/\S{1,200} failed', 'failed to load amdgpu/']
    - status: fail
      cause: either
      summary: an AMD GPU failed to start
      remedy: The preceding log lines give the cause. Error -12 often means that the firmware's "Above 4G decoding" is off.
      match:
        - 'fatal error during gpu init'
        - 'probe (?:of \S{1,20}|with driver \S{1,20}) failed'
        - 'init of ip block \S{1,40} failed'
        - 'resume of ip block \S{1,40} failed'
        - 'not added due to errors'
        - 'kfd is disabled due to'
        - 'xgmi link training failed'
        - 'xgmi: failed to add node'
    - status: warn
      summary: ROCm cannot use an AMD GPU
      remedy: Unless it only drives a screen, use a newer driver, or a slot that has PCIe atomics.
      match: ['pci rejects atomics', 'not supported in kfd']
    - status: fail
      summary: an AMD GPU overheated
      remedy: Take the GPU out of use, and check the machine's cooling.
      match: ['gpu over temperature range', 'critical temperature fault']
    # Counts are logged even when they are zero.
    - status: fail
      summary: uncorrectable hardware error on an AMD GPU
      remedy: Take the GPU out of use, and read its counters with amd-smi metric --ecc.
      match:
        - 'uncorrectable hardware error(?!s)'
        - 'uncorrectable hardware errors(?<!\b0 (?:new )?uncorrectable hardware errors)'
        - 'deferred hardware errors(?<!\b0 (?:new )?deferred hardware errors)'
        - 'poison is consumed'
        - 'poison consumption'
        - 'poison is created'
        - 'uncorrectable error detected in umc'
        - 'ecc error (?:irq|detected)'
        - 'bad pages \d{1,9} reaches threshold'
        - 'ras records:\d{1,9} exceed threshold'
    - status: warn
      summary: corrected hardware error on an AMD GPU
      remedy: No data was lost. Watch the count with amd-smi metric --ecc.
      match: [' correctable hardware errors?(?<!\b0 (?:new )?correctable hardware errors?)']
    - status: warn
      summary: an AMD GPU is close to its limit of retired memory pages
      remedy: Plan to replace it.
      match: ['ras records:\d{1,9} exceeds 90%']
    - status: fail
      summary: page fault on an AMD GPU
      remedy: The process that the log names used a bad address. If correct programs do so too, suspect the driver or the GPU.
      match: ['page fault \(', 'protection_fault_status(?!: ?0x0{8})', 'io_page_fault', 'gpu fault detected']
    - status: fail
      summary: an AMD GPU was sent an illegal command
      remedy: Use a ROCm that supports this GPU and this driver.
      match: ['illegal (?:register access|instruction|opcode) in (?:sdma )?command stream']
    - status: warn
      summary: a workload raised an error on an AMD GPU
      remedy: If correct programs do so too, suspect the driver or the GPU.
      match: ['sq_intr: error']
    - status: fail
      summary: an AMD GPU hung
      remedy: Work that ran on it was lost. If it happens again, update driver and firmware, or replace the GPU.
      match:
        - 'ring \S{1,40} timeout'
        - 'ring \S{1,40} test failed'
        - 'ib test (?:failed|timed out)'
        - 'not done with your previous command'
        - 'smu is in hanged state'
        - 'failed to (?:add|remove) hardware queue'
        - 'failed to respon(?:d|se) (?:to )?msg'
        - 'might be in (?:an )?unrecoverable state'
        - 'failed to evict (?:process )?queue'
        - 'fence wait loop timeout'
        - 'preemption (?:failed|time ?out)'
        - 'device lost from bus'
        - 'suspend of ip block \S{1,40} failed'
    - status: fail
      summary: an AMD GPU was reset
      remedy: Work that ran on it was lost. The preceding log lines give the cause.
      match:
        - 'gpu reset begin'
        - 'gpu reset\(\d{1,9}\)'
        - 'reset failed'
        - 'starting \S{1,40} ring reset'
        - 'device wedged'
        - 'queues reset on process'
        - 'queue id \S{1,20} at pasid \S{1,20} is reset'
    - status: fail
      summary: an AMD GPU ran out of queues
      remedy: Use fewer processes on each GPU.
      match: ['no more sdma queue']
    - status: warn
      summary: an AMD GPU was throttled, so timings cannot be trusted
      remedy: Check the machine's cooling and power supply.
      match: ['gpu is throttled', 'thermal throttling']
