# AES and field cases on one GPU, none of which calibration uses.
version: 1
cases:
  # Bound by latency: too few warps to fill the GPU.
  field-mul-aos-1k:
    {span: kernels, workload: {name: field, op: mul, field: fr, layout: aos, elements: 1000}}
  field-mul-soa-20k:
    {span: kernels, workload: {name: field, op: mul, field: fq, layout: soa, elements: 20000}}
  field-add-aos-30k:
    {span: kernels, workload: {name: field, op: add, field: fr, layout: aos, elements: 30000}}
  field-sub-soa-60k:
    {span: kernels, workload: {name: field, op: sub, field: fq, layout: soa, elements: 60000}}
  field-mul-soa-100k-block32:
    {span: kernels, workload: {name: field, op: mul, field: fr, layout: soa, elements: 100000, block: 32}}
  aes-fused-64k:
    {span: kernels, workload: {name: aes, mapping: data, size: 64 KiB, chunk: 64 KiB}}
  aes-fused-512k-256:
    {span: kernels, workload: {name: aes, mapping: data, size: 512 KiB, chunk: 512 KiB,
      key: &key256 603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4}}
  aes-stages-16k:
    {span: kernels, workload: {name: aes, mapping: stages, size: 16 KiB, chunk: 16 KiB}}
  aes-stages-256k-ctr:
    {span: kernels, workload: {name: aes, mapping: stages, size: 256 KiB, chunk: 256 KiB,
      mode: ctr, iv: &iv f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff}}
  # Bound by arithmetic, or by the load/store units.
  field-mul-soa-100k:
    {span: kernels, workload: {name: field, op: mul, field: fr, layout: soa, elements: 100000}}
  field-mul-soa-200k:
    {span: kernels, workload: {name: field, op: mul, field: fq, layout: soa, elements: 200000, block: 128}}
  field-mul-aos-150k:
    {span: kernels, workload: {name: field, op: mul, field: fr, layout: aos, elements: 150000}}
  aes-fused-2m:
    {span: kernels, workload: {name: aes, mapping: data, size: 2 MiB, chunk: 2 MiB}}
  aes-fused-4m-192:
    {span: kernels, workload: {name: aes, mapping: data, size: 4 MiB, chunk: 4 MiB,
      key: &key192 8e73b0f7da0e6452c810f32b809079e562f8ead2522c6b7b}}
  aes-fused-8m-ctr:
    {span: kernels, workload: {name: aes, mapping: data, size: 8 MiB, chunk: 8 MiB, mode: ctr, iv: *iv}}
  aes-fused-6m-256:
    {span: kernels, workload: {name: aes, mapping: data, size: 6 MiB, chunk: 6 MiB, key: *key256}}
  aes-fused-16m:
    {span: kernels, workload: {name: aes, mapping: data, size: 16 MiB, chunk: 16 MiB}}
  # Bound by the L2: the data fits in it.
  field-add-soa-120k:
    {span: kernels, workload: {name: field, op: add, field: fr, layout: soa, elements: 120000}}
  field-sub-soa-200k:
    {span: kernels, workload: {name: field, op: sub, field: fr, layout: soa, elements: 200000}}
  field-add-aos-100k:
    {span: kernels, workload: {name: field, op: add, field: fq, layout: aos, elements: 100000}}
  field-sub-aos-200k:
    {span: kernels, workload: {name: field, op: sub, field: fr, layout: aos, elements: 200000}}
  aes-stages-2m-192:
    {span: kernels, workload: {name: aes, mapping: stages, size: 2 MiB, chunk: 2 MiB, key: *key192}}
  aes-stages-8m:
    {span: kernels, workload: {name: aes, mapping: stages, size: 8 MiB, chunk: 8 MiB}}
  # Bound by DRAM: the data is larger than the L2.
  field-add-soa-1m:
    {span: kernels, workload: {name: field, op: add, field: fr, layout: soa, elements: 1000000}}
  field-sub-soa-2m:
    {span: kernels, workload: {name: field, op: sub, field: fq, layout: soa, elements: 2000000, block: 512}}
  field-add-soa-4m:
    {span: kernels, workload: {name: field, op: add, field: fr, layout: soa, elements: 4000000}}
  field-add-aos-1m:
    {span: kernels, workload: {name: field, op: add, field: fr, layout: aos, elements: 1000000}}
  field-sub-aos-1500k:
    {span: kernels, workload: {name: field, op: sub, field: fr, layout: aos, elements: 1500000, block: 128}}
  field-mul-soa-1m:
    {span: kernels, workload: {name: field, op: mul, field: fr, layout: soa, elements: 1000000}}
  field-mul-aos-1m:
    {span: kernels, workload: {name: field, op: mul, field: fq, layout: aos, elements: 1000000}}
  # Whole runs, with their copies, launches and waits.
  run-stages-serial:
    {span: total, workload: {name: aes, mapping: stages, sync: serial, size: 128 KiB, chunk: 64 KiB}}
  run-stages-drain:
    {span: total, workload: {name: aes, mapping: stages, sync: drain, size: 384 KiB, chunk: 128 KiB}}
  run-stages-events:
    {span: total, workload: {name: aes, mapping: stages, sync: events, size: 384 KiB, chunk: 128 KiB}}
  run-fused-serial:
    {span: total, workload: {name: aes, mapping: data, sync: serial, size: 2 MiB, chunk: 256 KiB}}
  run-fused-drain:
    {span: total, workload: {name: aes, mapping: data, sync: drain, size: 4 MiB, chunk: 512 KiB}}
  run-fused-events:
    {span: total, workload: {name: aes, mapping: data, sync: events, size: 8 MiB, chunk: 1 MiB}}
  run-field-10k:
    {span: total, workload: {name: field, op: mul, elements: 10000}}
  run-field-300k:
    {span: total, workload: {name: field, op: add, layout: soa, elements: 300000}}
  run-field-pageable:
    {span: total, workload: {name: field, op: mul, elements: 50000, host_memory: pageable}}
