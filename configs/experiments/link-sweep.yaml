# A sweep: which of the AES pipeline's schemes needs a fast link, and which a short one?
version: 1
experiment: aes-pipeline
system:
  preset: h100
workload:
  size: 512 KiB
  chunk: 128 KiB
axes:
  system.nvlink.rate: {from: 2 GB/s, to: 512 GB/s, times: 4}
  workload.sync: [serial, drain, events, spinlock]
  system.nvlink.latency: [150 ns, 2 us]
plots: [time_s]
