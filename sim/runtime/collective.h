// What a program says of the kernels with which its GPUs communicate. It changes no time.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

#include "sim/core/units.h"

namespace weft {

/// Traces keep these numbers.
enum class CollectiveKind : std::uint8_t {
  AllReduce,
  AllGather,
  ReduceScatter,
  AllToAll,
  Broadcast,
  Reduce,
  SendReceive,
  Send,
  Receive
};

/// Joins a launch to the notes about it. Those may come before or after it, and every launch of a
/// graph's node has the same tag.
struct CollectiveTag {
  std::uint64_t communicator = 0;  ///< The same for all its ranks, in whichever process.
  unsigned rank = 0;
  unsigned number = 0;  ///< Any that the rank has not used.
  // NOLINTBEGIN(modernize-use-nullptr): clang-tidy takes the 0 in these comparisons for a pointer.
  friend auto operator<=>(const CollectiveTag&, const CollectiveTag&) = default;
};

/// A word as plain data. A longer one loses its end.
class ShortName {
 public:
  ShortName() = default;
  explicit ShortName(std::string_view text) { text.copy(letters_.data(), letters_.size()); }

  [[nodiscard]] std::string_view text() const {
    return {letters_.begin(), std::find(letters_.begin(), letters_.end(), '\0')};
  }
  friend auto operator<=>(const ShortName&, const ShortName&) = default;

 private:
  std::array<char, 16> letters_{};
};

/// What all ranks of a collective agree on.
struct Collective {
  CollectiveKind kind{};
  ShortName algorithm{};
  ShortName protocol{};  ///< Empty if there is no choice of them, or none is known.
  Bytes size{};          ///< The larger of a rank's input and output.
  unsigned ranks = 1;
  unsigned calls = 1;  ///< How many calls one kernel serves. The size is that of them all.

  friend auto operator<=>(const Collective&, const Collective&) = default;
};
// NOLINTEND(modernize-use-nullptr)
/// Says that launches with this tag are a rank's part of a collective.
struct CollectiveNote {
  CollectiveTag tag;
  Collective collective;
};

struct CollectiveLaunch {
  std::uint64_t launch;  ///< As in a KernelRecord. Outside a region it has none.
  CollectiveNote note;
};

}  // namespace weft
