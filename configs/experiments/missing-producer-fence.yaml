# Wrong on purpose: the writer has no release, so its flag overtakes its data. Add --diagnose.
#
# The flags go over NVLink. The data goes through the host's memory, over a PCIe link that it
# congests.
version: 1
system:
  preset: h100
  gpus: 4
workload:
  name: aes
  mapping: stages
  sync: spinlock
  size: 256 KiB
  chunk: 128 KiB
  relay:
    rings: host
    flags: gpu
    omit_fence: producer   # with none, the ciphertext is right
