# How far apart are the uses of a line in a number-theoretic transform?
version: 1
system:
  preset: rtx4060ti
  analysis:
    observers: [reuse]
    reuse: {level: l2}
workload:
  name: ntt
  elements: 16384
