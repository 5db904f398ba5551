version: 1
system:
  preset: h100
  gpus: 2
  gpu: {sms: 2, l2: {size: 2 MiB}}
  per_gpu:
    1: {sms: 3}
  topology:
    switches: [hub]
    links:
      - {from: host, to: hub, rate: 26 GB/s}
      - {from: hub, to: gpu0}
      - {from: hub, to: gpu1, latency: 1 us}
      - {from: gpu0, to: gpu1, kind: nvlink}
workload:
  name: aes
  mapping: rounds
  sync: events
  size: 1 KiB
  chunk: 512 B
