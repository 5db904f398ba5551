# The four stages as persistent kernels on four H100s, which hand chunks on through rings.
version: 1
system:
  preset: h100
  gpus: 4
workload:
  name: aes
  mapping: stages
  sync: spinlock           # or signal, which parks on the wait unit instead of polling
  size: 1 MiB
  chunk: 128 KiB
  relay:
    slots: 2               # chunks in each ring
    sleep: 0 ns            # between two polls
