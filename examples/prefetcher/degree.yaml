# How far ahead should a GPU with few warps fetch? The arrays are too large for its L2.
version: 1
system:
  preset: rtx4060ti
  gpu:
    sms: 4
    l2: {size: 1 MiB}
    l1_to_crossbar:
      parts: [next-line]
workload:
  name: field
  op: add
  layout: soa
  block: 64
  elements: 100000
axes:
  system.gpu.l1_to_crossbar.next-line.degree: [0, 2, 4, 8, 16, 32]
  system.gpu.sm.blocks: [1, 2, 8]
metrics: [counters.gpu0.l1_to_crossbar.next-line.*]
plots: [work.per_kernel_s]
