# H100s on PCIe 5.0 x16 and an NVLink switch, as in a DGX H100.
version: 1
gpus: 1
gpu:
  preset: h100
peer_access: nvlink
host:
  launch_call: 4.1 us         # measured
  copy_call: 2.5 us           # assumed
  event_call: 1 us            # assumed
  other_call: 300 ns          # assumed
  submit_latency: 2 us        # fitted: with wake_latency, to 9.8 us for a launch and a wait
  wake_latency: 1.9 us        # fitted: with submit_latency
  pageable_up: 10 GB/s        # assumed
  pageable_down: 10.6 GB/s    # measured
  inline_copy: 64 KiB         # published: CUDA programming guide
  memory:
    bandwidth: 300 GB/s       # assumed: eight channels of DDR5
    latency: 100 ns           # assumed
queues:
  event_latency: 1.31 us      # measured
  wait_latency: 1 us          # assumed
  peer_wait_latency: 3 us     # assumed
  staging:
    piece: 1 MiB              # assumed
    buffers: 2                # assumed
    handover: 5 us            # assumed
pcie:
  rate: 63 GB/s               # published: PCIe 5.0 x16
  latency: 400 ns             # assumed
  payload: 256 B              # assumed: usual on servers
  overhead: 28 B              # published: 20 to 28 B a packet
nvlink:
  rate: 450 GB/s              # published: NVIDIA's data sheet, 900 GB/s both ways
  latency: 150 ns             # assumed
  payload: 256 B              # published: for copy engines
  overhead: 48 B              # fitted: to published peer copies of 365 to 394 GB/s
