// The policy that picks the access which a DRAM channel serves next.
#pragma once

#include <span>

#include "models/memory/dram_banks.h"
#include "sim/core/policy.h"

namespace weft {

/// A channel's queue in a cycle in which its bus is free.
struct DramView {
  Cycles cycle;
  std::span<const DramRequest> queue;  ///< Oldest first, and never empty.
  const DramBanks& banks;

  /// The first cycle, from this one on, in which the request's data could move.
  [[nodiscard]] Cycles start_of(std::size_t position) const {
    return std::max(cycle, banks.ready_for(queue[position]));
  }
};

/// One for each channel.
class DramScheduler : public Policy {
 public:
  static constexpr std::string_view kKind = "DRAM scheduler";
  static constexpr std::string_view kDefault = "fr-fcfs";

  /// A position in the queue. If that request cannot start yet, the channel waits, and asks again
  /// when it can or when another has come. An older request for the same line goes in its place.
  [[nodiscard]] virtual std::size_t pick(const DramView& channel) const = 0;
  /// The request at this position starts now, and then leaves the queue.
  virtual void note_start(const DramView& /*channel*/, std::size_t /*position*/) {}
};

}  // namespace weft
