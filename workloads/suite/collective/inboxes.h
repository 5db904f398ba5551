#pragma once

#include "workloads/suite/collective/arguments.h"
#include "workloads/suite/common/team.h"

namespace weft::suite::collective {

/// The memory through which ranks hand each other pieces.
///
/// An inbox has room for all that a collective sends to it, so no sender waits for room. It has
/// that twice: a rank can be one collective ahead of another, but never two.
class Inboxes {
 public:
  struct Layout {
    unsigned blocks;
    unsigned values;  ///< That one collective sends to a rank.
    bool is_on_host;
  };

  Inboxes() = default;
  /// With all flags down. Throws OutOfMemory.
  Inboxes(Team& team, const Layout& layout);

  /// Fills in the inboxes and the turn, for the next collective.
  void take_turn(Arguments& job);

 private:
  std::array<Global<unsigned>, kMostRanks> starts_{};
  unsigned flag_words_ = 0;
  unsigned values_ = 0;
  unsigned turns_ = 0;
};

/// Whether every GPU's kernels can store into every other's memory.
bool are_all_peers(const Runtime& runtime);

}  // namespace weft::suite::collective
