kernel: {args: [quiet]}
units: [broken.service]
files:
  /usr/lib/systemd/system/broken.service:
    text: |
      [Service]
      Type=oneshot
      ExecStart=/bin/sh -c 'echo cannot find the card; sleep 1; exit 1'
checks:
  units: {timeout: 12m}
  rdma: {type: rdma, stage: boot, count: 2}
  unloaded: {type: loaded, names: dummy}
