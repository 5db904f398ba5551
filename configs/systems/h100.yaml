# H100s on PCIe 5.0 x16 and an NVLink switch, as in a DGX H100.
#
# The host is that of the card which was measured, a virtual machine. Its figures move by 20% or
# more between machines.
version: 1
gpus: 1
gpu:
  preset: h100
peer_access: nvlink
host:
  launch_call: 3666 ns        # measured
  copy_call: 1794 ns          # measured
  event_call: 621 ns          # measured
  other_call: 1449 ns         # measured
  submit_latency: 2 us        # assumed: with wake_latency it makes up a launch and a wait
  wake_latency: 1900 ns       # measured: 9429 ns to launch an empty kernel and wait
  pageable_up: 6.19 GB/s      # measured
  pageable_down: 9.91 GB/s    # measured
  inline_copy: 64 KiB         # published: CUDA programming guide
  graphs:
    edit: 500 ns              # measured: on an H200, as all of graphs; stream/capture-64
    instantiate: 800 ns       # measured: instantiate/chain-*
    update: 27 ns             # measured: update/chain-*
    upload: 1330 ns           # measured: first-call/chain-*
    launch: 550 ns            # measured: with one piece, call/chain-*
    piece: 900 ns             # fitted: to call/mixed-* and call/apart-*
  memory:
    bandwidth: 300 GB/s       # assumed: eight channels of DDR5
    latency: 100 ns           # assumed
queues:
  event_latency: 1248 ns      # measured
  wait_latency: 421 ns        # measured
  peer_wait_latency: 3 us     # assumed
  early_latency: 300 ns       # measured: on an H200, probes chain-early-*
  copy_handover: 5200 ns      # measured: 1 to 7 us between runs of probes upload-4 and chain-ku-1
  callback_latency: 23 us     # measured: a callback between two empty kernels
  front_end:
    channels: 8               # published: the default of CUDA_DEVICE_MAX_CONNECTIONS
    fetchers: 2               # measured: probes pair-*
    poll: 500 ns              # measured: probes ring-* and beside-*
    switch_latency: 700 ns    # measured: the same
    switch_hold: 800 ns       # measured: probes apart-*
    timed_wait: 650 ns        # fitted: to probes buffered-timed-*
  graph_nodes:
    latency: 280 ns           # fitted: to gpu/chain-*, on an H200
    interval: 210 ns          # fitted: to gpu/fan-* and gpu/diamonds-*
  managed:
    fault_latency: 6 us       # fitted: to probes managed-lane-*
    host_fault_latency: 1 us  # fitted: to probes managed-host-*
    prefetch_latency: 38 us   # fitted: to probes managed-prefetch-*
    block_time: 10 us         # fitted: to probes managed-*every-2m-*
    copy_time: 9 us           # fitted: to probes managed-*-2m-*
    page_time: 145 ns         # fitted: to probes managed-*fresh*
    host_map_time: 250 ns     # fitted: to probes managed-prefetch-back-*
    host_unmap_time: 20 ns    # fitted: to probes managed-lane-4k-* and -streamed-*
    collapse_time: 70 us      # fitted: to probes managed-read-mostly-set-*
  staging:
    piece: 512 KiB            # fitted: to published copies through the host, 37 to 38 GB/s
    pageable_piece: 1 MiB     # measured: CUPTI times smaller copies as it does pinned ones
    buffers: 4                # assumed: enough to hide the handover
    handover: 11 us           # fitted: to published small copies through the host, 14 to 19 us
vm:
  page_size: 2 MiB            # published: NVIDIA's open driver
  small_page_size: 4 KiB      # published: the same
  page_tables: local          # published: the same
  faults:
    batch: 256                # published: the same
    per_sm: 32                # assumed
  counters:
    region: 2 MiB             # published: NVIDIA's open driver
    threshold: 256            # published: the same
  tree:
    threshold: 51             # published: the same
    leaf: 64 KiB              # published: the same
  interleave:
    run: 64 KiB               # assumed: for studies, as a card has no such placement
  thrashing:
    moves: 3                  # published: the same
    lapse: 500 us             # published: the same
    nap: 500 us               # published: the same
    naps: 10                  # published: the same
alternating:
  run: 1                      # assumed: for studies, as are the directory's sizes
directory:
  entries: 32768              # assumed
  ways: 8                     # assumed
  lines: 4                    # assumed
pcie:
  rate: 53.43 GB/s            # measured: 47.9 GB/s for pinned copies; PCIe 5.0 x16 carries 63
  latency: 490 ns             # measured: probe host-latency
  payload: 256 B              # assumed: usual on servers
  overhead: 28 B              # published: 20 to 28 B a packet
  energy: 52 pJ               # derived: NVIDIA puts PCIe 5.0 at five times NVLink-C2C's 1.3 pJ a bit
nvlink:
  rate: 450 GB/s              # published: NVIDIA's data sheet, 900 GB/s both ways
  latency: 150 ns             # fitted: to a published remote load of 826 ns
  payload: 256 B              # published: for copy engines
  overhead: 48 B              # fitted: to published peer copies of 365 to 394 GB/s
  energy: 52 pJ               # derived: that of PCIe, whose wires are as long
topology:
  pcie_switches: 0            # assumed: each GPU has a link of its own to the host
  switch_latency: 0 ns        # assumed: the links' latencies include it
  multicast:
    latency: 0 ns             # assumed: the same
