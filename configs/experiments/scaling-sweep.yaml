# A sweep: what stops field multiplication from scaling, on 1 to 16 GPUs?
version: 1
experiment: field-ops
workload:
  layout: soa
  access: uint4
axes:
  system.gpus: {from: 1, to: 16, times: 2}
  system.preset: [rtx4060ti, h100]
  system.topology.pcie_switches: [0, 1]   # a link to the host for each GPU, or one for all
plots: [work.per_s]
