# Montgomery multiplications in BN254's scalar field, on one RTX 4060 Ti.
version: 1
system:
  preset: rtx4060ti
workload:
  name: field
  op: mul                  # add | sub | mul | mul_add
  field: fr                # fr | fq
  layout: aos              # aos | soa
  elements: 500000
