# A free list of links: two NVLink pairs of different GPUs, each pair behind one PCIe switch.
version: 1
system:
  preset: h100
  gpus: 4
  per_gpu:
    2: {preset: h200}
    3: {preset: h200}
  topology:
    switch_latency: 100 ns
    switches: [left, right]
    links:
      - {from: host, to: left}
      - {from: host, to: right, rate: 26 GB/s}
      - {from: left, to: gpu0}
      - {from: left, to: gpu1}
      - {from: right, to: gpu2}
      - {from: right, to: gpu3}
      - {from: gpu0, to: gpu1, kind: nvlink}
      - {from: gpu2, to: gpu3, kind: nvlink}
workload:
  name: aes
  mapping: rounds
  sync: spinlock
  size: 1 MiB
  chunk: 128 KiB
