# H200 141 GB: the H100's processor with a sixth memory stack, and faster memory.
version: 1
preset: h100
name: H200
l2:
  size: 60 MiB                # measured
  slices: 96                  # assumed: 16 for each of six HBM stacks
  width: 45.8                 # measured: 8703 GB/s for all SMs' reads that hit
  write_width: 23.3           # measured: probes write-16 to write-32
dram:
  size: 140 GiB               # measured
  channels: 48                # assumed: 8 for each of six HBM stacks
  bandwidth: 4622 GB/s        # measured: 4621 GB/s for all SMs' reads
  latency: 127 ns             # derived: from 663 cycles for a load that misses, by the H100's fit
memory_pins:
  bus_width: 6016             # measured
  clock: 3201 MHz             # measured
