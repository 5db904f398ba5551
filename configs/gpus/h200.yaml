# H200 141 GB: the H100's processor with a sixth memory stack, and faster memory.
version: 1
preset: h100
name: H200
l2:
  size: 60 MiB                # measured
  slices: 96                  # assumed: 16 for each of six HBM stacks
  width: 44                   # fitted: to 8,340 GB/s for reads that hit
dram:
  size: 140 GiB               # measured
  channels: 48                # assumed: 8 for each of six HBM stacks
  bandwidth: 4488 GB/s        # measured: reads
