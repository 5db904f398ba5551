# A sweep: how far does each way of splitting AES scale, from 1 to 16 H100s?
version: 1
experiment: aes-pipeline
system:
  preset: h100
workload:
  size: 16 MiB
  chunk: 1 MiB
axes:
  system.gpus: [1, 2, 4, 8, 12, 16]
  workload.mapping: [data, rounds, stages]
plots: [work.per_s]
