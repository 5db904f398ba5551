# A deadlock on purpose: four persistent kernels whose blocks do not all fit on the one GPU.
version: 1
system:
  preset: rtx4060ti
workload:
  name: aes
  mapping: stages
  sync: spinlock
  size: 1 MiB
  chunk: 512 KiB
  relay:
    blocks: 64             # left out, it is as many as fit
