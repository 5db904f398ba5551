# A sweep: the bus bandwidth of an all-reduce of 4 MiB among four GPUs, on each kind of fabric.
version: 1
system: {gpus: 4}
workload: {name: collective, iterations: 2}
region: profiler
axes:
  fabric:
    system.preset: [h100, h100, h100, rtx4060ti]
    system.peer_access: [nvlink, nvlink, pcie, none]
    system.topology.nvlink: [switch, ring, switch, switch]
  workload.algorithm: [ring, direct]
metrics: [collectives.0.time_s]
plots: [collectives.0.bus_bytes_per_s]
