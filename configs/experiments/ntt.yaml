# A transform over BN254's scalar field, across four H100s on an NVLink switch.
version: 1
system:
  preset: h100
  gpus: 4
workload:
  name: ntt
  direction: forward       # forward | inverse
  elements: 65536          # seeded, unless input: FILE is given; also output: FILE
