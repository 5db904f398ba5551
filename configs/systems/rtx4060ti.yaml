# RTX 4060 Tis on PCIe 4.0 x8, without peer access. Fitted to published figures.
version: 1
gpus: 1
gpu:
  preset: rtx4060ti
peer_access: none             # published: NVIDIA's driver gives GeForce Ada cards none
host:
  launch_call: 3666 ns        # assumed: as on the H100's host
  copy_call: 1794 ns          # assumed: as on the H100's host
  event_call: 621 ns          # assumed: as on the H100's host
  other_call: 1449 ns         # assumed: as on the H100's host
  submit_latency: 2 us        # assumed: as on the H100's host
  wake_latency: 1900 ns       # assumed: as on the H100's host
  pageable_up: 6.21 GB/s      # assumed: as on the H100's host
  pageable_down: 9.98 GB/s    # assumed: as on the H100's host
  inline_copy: 64 KiB         # published: CUDA programming guide
  graphs:
    edit: 500 ns              # assumed: as on the H100's host
    instantiate: 800 ns       # assumed: as on the H100's host
    update: 27 ns             # assumed: as on the H100's host
    upload: 1330 ns           # assumed: as on the H100's host
    launch: 550 ns            # assumed: as on the H100's host
    piece: 900 ns             # assumed: as on the H100's host
  memory:
    bandwidth: 62 GB/s        # fitted: to published copies both ways between two RTX 4090s, 31 GB/s
    latency: 100 ns           # assumed
queues:
  event_latency: 1248 ns      # assumed: as on the H100's host
  wait_latency: 421 ns        # assumed: as on the H100's host
  peer_wait_latency: 3 us     # assumed
  early_latency: 300 ns       # assumed: as on the H100
  copy_handover: 5200 ns      # assumed: as on the H100's host
  callback_latency: 23 us     # assumed: as on the H100's host
  front_end:
    channels: 8               # published: the default of CUDA_DEVICE_MAX_CONNECTIONS
    fetchers: 2               # assumed: as on the H100
    poll: 500 ns              # assumed: as on the H100
    switch_latency: 700 ns    # assumed: as on the H100
    switch_hold: 800 ns       # assumed: as on the H100
    timed_wait: 650 ns        # assumed: as on the H100
  graph_nodes:
    latency: 280 ns           # assumed: as on the H100
    interval: 210 ns          # assumed: as on the H100
  managed:
    fault_latency: 6 us       # assumed: as on the H100's host
    host_fault_latency: 1 us  # assumed: as on the H100's host
    prefetch_latency: 38 us   # assumed: as on the H100's host
    block_time: 10 us         # assumed: as on the H100's host
    copy_time: 9 us           # assumed: as on the H100's host
    page_time: 145 ns         # assumed: as on the H100's host
    host_map_time: 250 ns     # assumed: as on the H100's host
    host_unmap_time: 20 ns    # assumed: as on the H100's host
    collapse_time: 70 us      # assumed: as on the H100's host
  staging:
    piece: 1 MiB              # fitted: to published copies between two RTX 4090s, 22 GB/s at x16
    pageable_piece: 1 MiB     # assumed: as on the H100's host
    buffers: 2                # assumed
    handover: 6 us            # fitted: to published small copies between two RTX 4090s, 10 to 13 us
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
  rate: 15.754 GB/s           # published: PCIe 4.0 x8
  latency: 490 ns             # assumed: as on the H100's host
  payload: 128 B              # fitted: with overhead, to 13.2 GB/s published for an RTX 4060
  overhead: 24 B              # published: 20 to 28 B a packet
  energy: 52 pJ               # derived: NVIDIA puts PCIe 5.0 at five times NVLink-C2C's 1.3 pJ a bit
topology:
  pcie_switches: 0            # assumed: each GPU has a link of its own to the host
  switch_latency: 0 ns        # assumed: the links' latencies include it
  multicast:
    latency: 0 ns             # assumed: the same
