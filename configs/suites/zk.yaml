# Transforms, and the two costs for each element that the study of the field workload discusses.
version: 1
cases:
  ntt-4k: {workload: {name: ntt, elements: 4096}}
  ntt-inverse-64k: {workload: {name: ntt, direction: inverse, elements: 65536}}
  ntt-1m: {workload: {name: ntt, elements: 1048576}}
  add-each-element: {workload: {name: field, op: add, transfer: element, host_memory: pageable, elements: 500}}
  add-host-cost: {workload: {name: field, op: add, host_cost: 1 us, elements: 5000}}
