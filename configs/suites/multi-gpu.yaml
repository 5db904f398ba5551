# Every built-in workload that spreads over any number of GPUs, at a size that simulates in seconds.
# docs/reference/suite.md describes them.
version: 1
cases:
  fir: {workload: {name: fir}}
  kmeans: {workload: {name: kmeans}}
  pagerank: {workload: {name: pagerank}}
  bfs: {workload: {name: bfs}}
  fft: {workload: {name: fft}}
  spmv: {workload: {name: spmv}}
  stencil: {workload: {name: stencil}}
  sort: {workload: {name: sort}}
  walsh: {workload: {name: walsh}}
  floyd: {workload: {name: floyd}}
  matmul: {workload: {name: matmul}}
  attention: {workload: {name: attention}}
  transpose: {workload: {name: transpose}}
  nbody: {workload: {name: nbody}}
  conv: {workload: {name: conv}}
  atax: {workload: {name: atax}}
  bicg: {workload: {name: bicg}}
  nw: {workload: {name: nw}}
  msm: {workload: {name: msm}}
  collective: {workload: {name: collective}}
  aes: {workload: {name: aes, mapping: data, size: 8 MiB, chunk: 1 MiB}}
  field: {workload: {name: field, op: mul, chain: 8, elements: 200000}}
  ntt: {workload: {name: ntt, elements: 131072}}
