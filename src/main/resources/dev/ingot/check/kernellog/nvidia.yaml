# docs/reference/kernel-log.md explains the format.
- from: [nvrm, nvidia]
  rules:
    - status: fail
      summary: an NVIDIA GPU fell off the bus
      remedy: Power-cycle the machine. If it happens again, check the GPU's power, cooling and seating.
      match: ['xid \([^)]{1,30}\): 79\b', 'fallen off the bus']
    - status: fail
      summary: NVSwitch fault, SXid $1
      remedy: Reset every GPU and switch, or restart the machine.
      match: ['sxid \([^)]{1,30}\): (\d{1,6}), fatal']
    - status: warn
      summary: NVSwitch error, SXid $1
      remedy: Work continues. Look the number up in NVIDIA's Fabric Manager guide.
      match: ['sxid \([^)]{1,30}\): (\d{1,6})']
    # The Xids for which the catalogue prescribes a reset or a restart. 154 names the action itself.
    - status: fail
      summary: NVIDIA GPU fault, Xid $1
      remedy: Reset the GPU, and look the number up in NVIDIA's Xid catalogue.
      match:
        - 'xid \([^)]{1,30}\): (46|48|62|64|74|95|109|110|119|120|136|140|143|151|155|156|158)\b'
        - 'xid \([^)]{1,30}\): (14[4-9]|150),.{0,100} fatal\b'
        - 'xid \([^)]{1,30}\): (154),.{1,150} to 0x[1-9]'
    - status: fail
      summary: NVIDIA's driver needs a restart of the machine
      remedy: Until then no program can start CUDA. The preceding Xid gives the cause.
      match: ['uvm encountered global fatal error']
    - status: fail
      summary: an NVIDIA GPU needs a reset
      remedy: Reset the GPU, or restart the machine.
      match: ['nv_err_reset_required']
    - status: fail
      summary: an NVIDIA GPU lacks a power cable
      remedy: Connect all of its power cables.
      match: ['necessary power cables']
    - status: fail
      summary: the machine's firmware gave an NVIDIA GPU no address space
      remedy: Turn on "Above 4G decoding", and boot with UEFI.
      match: ['region assigned to your nvidia device is invalid']
    - status: warn
      summary: nvidia-peermem lost track of a GPU's memory
      remedy: RDMA between GPUs may fail. Update the driver.
      match: ['detected invalid context']
    - status: warn
      summary: NVIDIA GPU error, Xid $1
      remedy: Programs cause most of 13, 31, 43 and 45. Look the number up in NVIDIA's Xid catalogue.
      match: ['xid \([^)]{1,30}\): (\d{1,4})']
    - status: fail
      cause: software
      summary: NVIDIA's module and libraries differ in version
      remedy: Install one version of both, and restart the machine.
      match: ['api mismatch']
    - status: fail
      cause: software
      summary: an NVIDIA module does not match the kernel
      remedy: Build the modules for this kernel.
      match: ['unknown symbol', 'disagrees about version of symbol', 'version magic .{1,200} should be']
    - status: fail
      cause: software
      summary: another driver is bound to an NVIDIA GPU
      remedy: Block nouveau and nova_core, in the initramfs too.
      match: ['probe routine was not called']
    - status: fail
      cause: software
      summary: this NVIDIA driver does not support the GPU
      remedy: Use a branch that does. GPUs older than Turing need the proprietary modules.
      match: ['not supported by (?:open|the nvidia)']
    - status: fail
      cause: software
      summary: NVIDIA's firmware is missing
      remedy: Install the nvidia-kmod-common that matches the driver's version.
      match: ['firmware load for nvidia/\d{3}\.[\d.]{1,12}/gsp\S{0,40} failed']
    - status: fail
      cause: either
      summary: an NVIDIA GPU failed to start
      remedy: The preceding log lines give the cause. Power-cycle the machine.
      match:
        - 'rminitadapter failed'
        - 'rm_init_adapter failed'
        - 'probe routine failed'
        - 'probe (?:of \S{1,20}|with driver nvidia) failed'
    - status: fail
      summary: NVIDIA's driver found no GPU
      remedy: Run the job on a machine that has one.
      match: ['no nvidia (?:gpu found|graphics adapter found)']
