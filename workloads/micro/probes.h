// Microbenchmarks: each gives one figure of whatever is behind the rig, real or simulated.
// Those that compute something check it, and throw KernelFault if it is wrong.
#pragma once

#include "workloads/micro/rig.h"

namespace weft::micro {

// Inside an SM. All but the clock are in cycles.

Frequency observed_clock(Rig& rig);
/// For one operation of a sub-core, when its pipe is saturated.
double alu_interval(Rig& rig);
double multiply_interval(Rig& rig);
double multiply_wide_interval(Rig& rig);
/// For one shared-memory load of the whole SM.
double shared_interval(Rig& rig);
double shared_latency(Rig& rig);
double constant_latency(Rig& rig);
/// One turn of the shortest loop.
double loop_turn(Rig& rig);
double barrier_round(Rig& rig);
/// A store, and a fence of the GPU's or of the system's scope.
double fenced_store(Rig& rig, bool system_wide);

// The memory system.

enum class Level { L1, L2, Dram };
/// Cycles for one load of a dependent chain that this level serves.
double load_latency(Rig& rig, Level level);

struct Streaming {
  enum Kind { kReadOne, kReadFour, kWrite };  ///< Reads keep one or four loads a lane in flight.

  Kind kind;
  unsigned blocks;
  unsigned threads;
  Level level;  ///< L2 or Dram.
};
/// Bytes a second, without the cost of launching.
double streaming_rate(Rig& rig, const Streaming& how);

// Queues, copies and the host.

Time empty_event_span(Rig& rig);
Time empty_kernel_span(Rig& rig);
/// For each block of a large grid that does nothing.
double seconds_per_block(Rig& rig);
/// From one queue's event to another's, which waits for it.
Time event_hop(Rig& rig);
/// The mean of one copy up and one down.
Time pinned_copy_span(Rig& rig, Bytes size);
/// On the host's clock, for a large copy.
double pageable_rate(Rig& rig, bool upwards);

enum class HostCall { Launch, Copy, Event, Synchronize };
Time host_call_cost(Rig& rig, HostCall call);
/// An empty kernel, from before its launch until the host has waited for it.
Time launch_round_trip(Rig& rig);

}  // namespace weft::micro
