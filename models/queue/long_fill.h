#pragma once

#include "models/queue/work.h"
#include "sim/memory/address_space.h"

namespace weft {

/// Spares a memset of several times the L2's size most of its bursts.
///
/// Its last bytes go first, in bursts: enough to fill the L2, and then to show the steady rate. So
/// the L2 ends up with the right lines. The rest takes only its time at that rate, and counts as
/// the bursts did, for as long as the GPU has nothing else to do.
class LongFill {
 public:
  struct Site {
    const Component& gpu;  ///< For its counters.
    Bytes l2_size;
    AddressSpace* memory;  ///< Null if data do not matter.
    /// A number that any other work of the GPU's changes. None while it has a kernel, or holds a
    /// wait.
    std::function<std::optional<std::uint64_t>()> other_work;
  };

  struct Slice {
    Address start;
    Bytes size;
    Time duration;
  };

  [[nodiscard]] static bool suits(const Site& site, const CopyJob& job, Bytes window);
  /// Leaves the job with its last bytes. `window` is the most that its engine has under way.
  LongFill(const Site& site, CopyJob& job, Bytes window);

  void note_written(Bytes written, Time now);
  /// Once those have all been written: writes some more. None at the end, or if other work has
  /// come.
  std::optional<Slice> take_slice();
  /// Gives the job what is left.
  void finish(CopyJob& job);

 private:
  struct Mark {
    Bytes written;
    Time time;
  };

  const Site& site_;
  std::optional<std::uint64_t> other_work_;
  FillValue value_;
  Allocation front_;
  Bytes skipped_;
  std::optional<Mark> first_;
  std::optional<Mark> steady_;                              ///< From the first mark to the second.
  std::vector<std::pair<Counter*, std::uint64_t>> counts_;  ///< At the first, and then since.
};

}  // namespace weft
