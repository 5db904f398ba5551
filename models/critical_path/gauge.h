// How the critical path sees the resources that have a rate.
#pragma once

#include <optional>

#include "models/critical_path/step_log.h"

namespace weft {

/// What a kernel did itself, to tell it from those beside it.
struct OwnWork {
  std::vector<std::uint64_t> issued{};  ///< Warp instructions, by pipe.
  unsigned sms = 1;                     ///< That it ran on.
  Time last_block_start{};
};

struct Gauge {
  Blame blame;  ///< Without a name, it takes that of the work.
  /// Appends for how long the resource has been in use so far, or each of many such.
  std::function<void(std::vector<Time>&)> read;
  Time for_a_line{};  ///< Of a path: what a kernel's access takes of it at most.
  /// Of a GPU's part: the most that a kernel can have used of it. Unset, that is any amount.
  std::function<Time(const OwnWork&)> most_of{};
};

/// For a single resource.
Gauge gauge_of(Blame blame, auto busy, Time for_a_line = {}) {
  return {std::move(blame), [=](std::vector<Time>& readings) { readings.push_back(busy()); },
          for_a_line};
}

using Gauges = std::vector<Gauge>;

struct GpuGauges {
  Gauges parts;
  /// A GPU's counters run ahead of SystemC's time, by as much as its window happens to reach. This
  /// runs an action a little later, when they stand at a cycle that does not depend on the window.
  std::function<void(std::function<void()>)> once_settled;
  // Only for kernels, which may run beside others that keep all resources busy.
  std::function<std::uint64_t()> remote_accesses{};
  std::function<std::uint64_t()> warp_instructions{};
  std::function<void()> refresh = [] {};  ///< To be called before `parts` are read.
};

/// All that may hold up one kind of work at one place.
struct Suspects {
  std::vector<GpuGauges> gpus{};
  Gauges paths{};  ///< Links, and the host's memory.
  /// The waits for the driver to serve page faults. They add to the time of any other resource.
  std::optional<Gauge> paging{};
};

/// What it returns must stay where it is.
class SuspectSource {
 public:
  virtual ~SuspectSource() = default;

  virtual const Suspects& of_kernel(GpuId gpu) = 0;
  /// For one engine's job. None stands for the host.
  virtual const Suspects& of_copy(std::optional<GpuId> from, std::optional<GpuId> to) = 0;
  virtual const Suspects& of_migration(std::optional<GpuId> to) = 0;
};

/// Adds up the time in which something is so.
class BusyTime {
 public:
  void set(bool is_busy, Time now) {
    earlier_ = total(now);
    since_ = is_busy ? now : Time::never();
  }
  [[nodiscard]] Time total(Time now) const { return earlier_ + std::max(now - since_, Time{}); }

 private:
  Time earlier_;
  Time since_ = Time::never();
};

}  // namespace weft
