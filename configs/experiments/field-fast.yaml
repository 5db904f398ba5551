# a * b + c in BN254's scalar field, the fastest way.
# docs/studies/field-study.md has what each key is worth.
version: 1
system:
  preset: rtx4060ti
workload:
  name: field
  op: mul_add
  elements: 500000         # seeded, unless input_a, input_b and input_c are files; also output: FILE
  transfer: bulk           # bulk | element
  host_memory: pinned      # pinned | pageable
  streams: 4
  layout: soa              # aos | soa
  access: uint4            # words | uint4
  block_rule: occupancy    # fixed | size | occupancy
  arithmetic: ptx          # ptx | portable
  fusion: fused            # fused | separate
