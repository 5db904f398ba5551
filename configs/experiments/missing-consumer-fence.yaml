# Wrong on purpose: the reader has no acquire, so its L1 serves a slot's old bytes. Add --diagnose.
#
# The slots fit in the L1 and are read again every second chunk. The counts are published with
# release stores, which, unlike __threadfence, leave the L1 as it is.
version: 1
system:
  preset: h100
  gpus: 4
workload:
  name: aes
  mapping: stages
  sync: spinlock
  size: 64 KiB
  chunk: 16 KiB
  relay:
    omit_fence: consumer   # with none, the ciphertext is right
