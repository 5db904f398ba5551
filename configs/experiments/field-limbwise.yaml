# An "optimised" addition with no carries and no reduction. It fails the check, with status 1.
version: 1
system:
  preset: rtx4060ti
workload:
  name: field
  op: add
  arithmetic: limbwise
  access: uint4
  elements: 1000
