# A sweep: how much L2 does a chain of field operations need?
version: 1
system:
  preset: rtx4060ti
workload:
  name: field
  layout: soa
  access: uint4
  elements: 65536          # 2 MiB in each of a, b and the result
  chain: 8
  fusion: separate         # a launch for each operation, so each reads what the last one wrote
axes:
  system.gpu.l2.size: [1 MiB, 2 MiB, 3 MiB, 4 MiB, 6 MiB, 8 MiB, 16 MiB, 32 MiB]
  workload.op: [add, mul]
plots: [work.per_kernel_s]
metrics: [profiles.0.kernels.l2_hit_rate, profiles.0.kernels.dram.bytes_per_s]
