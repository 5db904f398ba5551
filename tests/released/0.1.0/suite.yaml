version: 1
cases:
  small-add: {span: kernels, workload: {name: field, op: add, elements: 64}}
  two-gpus:
    system: {gpus: 2}
    workload: {name: aes, mapping: data, size: 1 KiB}
