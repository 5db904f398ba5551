#pragma once

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "sim/isa/executor/grid.h"
#include "sim/runtime/activity.h"

namespace weft::checks {

/// A launch, as far as findings need it. The kernel must outlive the log.
struct Launch {
  const isa::Kernel* kernel;
  isa::Dim3 block_shape;
  std::uint64_t number;
};

/// "(1, 0, 0)".
std::string coordinates_text(isa::Dim3 point);

/// Counts faults of one kind by their place in the code, and keeps an example for each place.
///
/// Several threads may use it at once. The example is that of the first launch and the lowest
/// block, so the order in which blocks happen to run never shows.
class FindingLog {
 public:
  static constexpr std::size_t kMostFindings = 16;

  struct Fault {
    Launch launch;
    isa::Dim3 block;
    std::pair<std::uint32_t, std::uint32_t> instructions;
    bool is_minor = false;  ///< Those come last, and are the first to be left out.
  };

  /// The count comes between the two.
  struct Example {
    std::string headline;
    std::string details;
  };

  explicit FindingLog(std::string kind) : kind_(std::move(kind)) {}

  /// `describe` returns an Example. It is called only if that is needed.
  template <class Describe>
  void note(const Fault& fault, Describe describe) {
    const Rank rank{fault.is_minor, fault.launch.number, fault.block.z,
                    fault.block.y,  fault.block.x,       fault.instructions};
    const std::lock_guard lock(mutex_);
    Entry& entry = entries_[{fault.launch.kernel, fault.instructions}];
    if (entry.count++ == 0 || rank < entry.rank) {
      entry.rank = rank;
      entry.example = describe();
    }
  }

  /// Beyond `kMostFindings`, one more says how many are left out.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  using Place = decltype(Fault::instructions);
  using Rank = std::tuple<bool, std::uint64_t, unsigned, unsigned, unsigned, Place>;

  struct Entry {
    std::uint64_t count = 0;
    Rank rank;
    Example example;
  };

  std::string kind_;
  mutable std::mutex mutex_;
  std::map<std::pair<const isa::Kernel*, Place>, Entry> entries_;
};

}  // namespace weft::checks
