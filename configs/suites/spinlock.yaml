# Persistent kernels that share one GPU, timed as whole runs.
version: 1
cases:
  spinlock-64k:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 64 KiB, chunk: 16 KiB}
  spinlock-1m:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 1 MiB, chunk: 128 KiB}
  spinlock-1m-small-chunks:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 1 MiB, chunk: 32 KiB}
  spinlock-4m:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 4 MiB, chunk: 512 KiB}
  spinlock-one-slot:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 512 KiB, chunk: 64 KiB, relay: {slots: 1}}
  spinlock-sleep:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 512 KiB, chunk: 128 KiB, relay: {sleep: 500 ns}}
  spinlock-host-rings:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 256 KiB, chunk: 64 KiB, relay: {rings: host}}
  spinlock-host-flags:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 256 KiB, chunk: 64 KiB, relay: {flags: host}}
  spinlock-ctr-256:
    span: total
    workload: {name: aes, mapping: stages, sync: spinlock, size: 300001, chunk: 64 KiB, mode: ctr,
      iv: 00000000000000ffffffffffffffff80,
      key: 603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4}
  rounds-spinlock:
    span: total
    workload: {name: aes, mapping: rounds, sync: spinlock, size: 2 MiB, chunk: 512 KiB}
  rounds-events:
    span: total
    workload: {name: aes, mapping: rounds, sync: events, size: 2 MiB, chunk: 512 KiB}
