# AES in four stages, over slow NVLinks. Its data are random, and do not compress, unless they come
# from a file with repeats: ECB keeps those. Try --set workload.input=FILE.
version: 1
system:
  preset: h100
  gpus: 4
  nvlink: {rate: 1 GB/s}
  gpu:
    gpu_to_fabric:
      parts: [dictionary]
      dictionary: {entries: 16}
workload:
  name: aes
  mapping: stages
  mode: ecb
  size: 256 KiB
  chunk: 64 KiB
