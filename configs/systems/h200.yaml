# H200s on PCIe 5.0 x16 and an NVLink switch.
#
# The measured card stood in a faster host than the H100. Commands come from the host's memory, so
# the latencies of a launch and of a copy count as the host's.
version: 1
preset: h100
gpu:
  preset: h200
  dispatch:
    launch_latency: 1085 ns   # derived: from 2720 ns between events around an empty kernel, by the H100's fit
  copy:
    latency: 1413 ns          # measured: 3792 ns between events around a 4 KiB copy
host:
  launch_call: 3339 ns        # measured
  copy_call: 1263 ns          # measured
  event_call: 477 ns          # measured
  other_call: 1359 ns         # measured
  wake_latency: 1665 ns       # measured: 8444 ns to launch an empty kernel and wait
  pageable_up: 14.12 GB/s     # measured
  pageable_down: 13.31 GB/s   # measured
queues:
  event_latency: 1280 ns      # measured
  wait_latency: 389 ns        # measured
pcie:
  rate: 61.23 GB/s            # measured: 54.9 GB/s for pinned copies
