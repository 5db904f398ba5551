# Loops over an array that is half as large again as the L2.
version: 1
system:
  preset: rtx4060ti
  gpu:
    l2:
      size: 2 MiB
      replacement: bimodal
      bimodal: {period: 32}
workload:
  name: rescan
  size: 3 MiB
  passes: 8
