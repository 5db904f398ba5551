#pragma once

#include <map>
#include <vector>

#include "sim/runtime/machine.h"

namespace weft::accel_sim {

/// Submits a trace's commands to the first GPU, in the order that CUDA gives its streams: stream 0
/// waits for all others, and they for it.
class StreamOrder {
 public:
  StreamOrder(Machine& machine, HostProgram& program) : machine_(machine), program_(program) {}

  /// Makes the stream known, which must come before its first command.
  void add_stream(std::uint64_t stream);
  void submit(std::uint64_t stream, const Command& command);
  /// Returns when all commands have ended.
  void drain();

 private:
  struct Queue {
    std::uint64_t submitted = 0;
    /// For a queue other than 0: how many of its commands that one has waited for, and the reverse.
    std::uint64_t awaited_by_default = 0;
    std::uint64_t awaited_of_default = 0;
  };

  void put(unsigned queue, const Command& command);
  void wait(unsigned queue, unsigned other, std::uint64_t& awaited);

  Machine& machine_;
  HostProgram& program_;
  std::map<std::uint64_t, unsigned> queue_of_;
  std::vector<Queue> queues_;
};

}  // namespace weft::accel_sim
