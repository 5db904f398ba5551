# A sweep: what do faster links buy a training step on four H100s, and what does overlap?
# docs/studies/training.md says how to build the program.
version: 1
system:
  preset: h100
  gpus: 4
  # In a loop of steps the host runs ahead of the GPUs, so its calls are left out of this one.
  host: {other_call: 0, graphs: {launch: 0, piece: 0}}
program: [./train, overlap, 1]
region: profiler
axes:
  system.nvlink.rate: [112 GB/s, 225 GB/s, 450 GB/s]
  schedule:
    program.1: [serial, serial, overlap]
    program.2: [1, 4, 1]
metrics: [collectives.0.*]
plots: [time_s]
