# The fastest kernels, and their plain counterparts, at sizes that fill a large GPU.
# tools/lab/benchmarks/benchmark-card sets them against their targets.
version: 1
cases:
  add:
    {span: kernels, workload: {name: field, op: add, layout: soa, access: uint4, elements: 8000000}}
  mul:
    {span: kernels, workload: {name: field, op: mul, layout: soa, access: uint4, elements: 8000000, block: 128}}
  mul-fq:
    {span: kernels, workload: {name: field, op: mul, layout: soa, access: uint4, elements: 8000000, block: 128, field: fq}}
  chain:
    {span: kernels, workload: {name: field, op: mul, chain: 256, access: uint4, elements: 135168, block: 512}}
  chain-fq:
    {span: kernels, workload: {name: field, op: mul, chain: 256, access: uint4, elements: 135168, block: 512, field: fq}}
  aes-one-table:
    {span: kernels, workload: {name: aes, mapping: data, size: 128 MiB, chunk: 128 MiB}}
  aes-two-tables:
    {span: kernels, workload: {name: aes, mapping: data, size: 128 MiB, chunk: 128 MiB, fused_kernel: two_tables}}
