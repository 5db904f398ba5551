experiment: field-ops
backend: functional
workload: {elements: 1}
axes: {workload.seed: [1]}
