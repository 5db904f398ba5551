# H100 SXM5 80 GB (Hopper, sm_90).
#
# Each comment gives a number's source. "Measured" is on one card, in a virtual machine.
version: 1
name: H100
architecture: sm_90
sms: 132                      # measured
clock: 1976 MHz               # measured: under load
dispatch:
  launch_latency: 1.5 us      # fitted: to the 1.83 us that an empty kernel adds between two events
  latency: 100 cycles         # assumed: as the crossbar's
  block_interval: 1.2         # measured: 100,000 empty blocks
sm:
  blocks: 32                  # published: CUDA programming guide, compute capability 9.0
  warps: 64                   # published: CUDA programming guide
  registers: 65536            # published: CUDA programming guide
  shared: 228 KiB             # published: CUDA programming guide
  shared_reserved: 1 KiB      # published: CUDA programming guide
  alu_interval: 2             # derived: the compiler's stall between independent shifts
  multiply_interval: 2        # derived: the compiler's stall between independent IMADs
  multiply_wide_interval: 4   # derived: the compiler's stall between independent IMAD.WIDEs
  uniform_interval: 2         # assumed
  branch_latency: 6           # assumed
  barrier_latency: 15         # assumed
  special_latency: 25         # assumed
  constant_latency: 30        # assumed
  lsu:
    interval: 1               # assumed: 32 load/store lanes an SM
    queue: 8                  # assumed
    operand_latency: 10       # assumed
    shared_latency: 24        # assumed: as on Ada
    fence_latency: 400        # fitted: to 678 cycles for a store and a fence
    system_fence_latency: 1070  # fitted: to 1345 cycles for a store and a system fence
l1:
  size: 256 KiB               # published: NVIDIA's Hopper tuning guide
  ways: 8                     # assumed
  latency: 32                 # measured
  requests: 512               # assumed: enough for the port's rate at DRAM's latency
crossbar:
  latency: 100                # assumed: with l2.latency it makes up the measured L2 latency
  read_width: 64              # assumed
  write_width: 32             # assumed
l2:
  size: 50 MiB                # measured
  slices: 80                  # assumed: 16 for each of five HBM stacks
  ways: 16                    # assumed
  latency: 52                 # fitted: to 284 cycles for an L2 hit
  width: 46.5                 # fitted: to 7,350 GB/s for reads that hit
  dram_accesses: 256          # assumed: enough for DRAM's rate at its latency
dram:
  size: 80 GiB                # published: NVIDIA's data sheet
  channels: 40                # assumed: 8 for each of five HBM stacks
  bandwidth: 3174 GB/s        # measured: reads
  latency: 202 ns             # fitted: to 683 cycles for a load that misses
copy:
  engines: 3                  # assumed: one each way, and one for peers
  latency: 1 us               # assumed
  burst: 4 KiB                # assumed
  window: 128 KiB             # assumed: enough for the link's rate at its latency
  peer_window: 1 MiB          # assumed: enough for NVLink's rate at its latency
