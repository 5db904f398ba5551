#pragma once

#include <vector>

#include "models/gpu/warp.h"

namespace weft {

/// The execution resources of a sub-core. Several units may share one.
enum class Pipe : std::uint8_t {
  Alu,
  Multiply,
  Half,
  Single,
  Double,
  Function,
  Exchange,
  Uniform,
  Control,
  Memory,
  GlobalMemory
};
constexpr std::size_t kPipes = static_cast<std::size_t>(Pipe::GlobalMemory) + 1;

/// A quarter of an SM: its warps, its pipes, and the scheduler that picks one warp a cycle.
///
/// The scheduler is greedy, then oldest: it keeps to one warp until that stalls or yields.
class SubCore {
 public:
  void add(Warp& warp);
  void remove(const Warp& warp);
  [[nodiscard]] std::size_t warp_count() const { return entries_.size(); }

  /// Notes when the warp's next instruction is ready, and which pipe it needs.
  void update(const Warp& warp, Pipe pipe) {
    entries_[warp.rank].ready = warp.ready;
    entries_[warp.rank].pipe = pipe;
    next_try_ = std::min(next_try_, warp.ready);
  }

  /// No warp can issue before this cycle.
  [[nodiscard]] Cycles next_try() const { return next_try_; }

  /// The warp that issues in this cycle, if any.
  Warp* pick(Cycles cycle) {
    next_try_ = cycle + 1_cycles;
    if (favourite_ != nullptr && earliest(entries_[favourite_->rank]) <= cycle) {
      return favourite_;
    }
    Cycles soonest = Cycles::never();
    for (const Entry& entry : entries_) {
      const Cycles when = earliest(entry);
      if (when <= cycle) {
        return entry.warp;
      }
      soonest = std::min(soonest, when);
    }
    next_try_ = soonest;
    return nullptr;
  }

  void favour(Warp* warp) { favourite_ = warp; }

  [[nodiscard]] Cycles pipe_free(Pipe pipe) const { return pipe_free_[index_of(pipe)]; }
  void occupy(Pipe pipe, Cycles until) { pipe_free_[index_of(pipe)] = until; }
  /// Frees a pipe earlier than `occupy` said.
  void reopen(Pipe pipe, Cycles cycle) {
    occupy(pipe, cycle);
    next_try_ = std::min(next_try_, cycle);
  }

 private:
  struct Entry {
    Cycles ready;
    Warp* warp;
    Pipe pipe;
  };

  [[nodiscard]] Cycles earliest(const Entry& entry) const {
    return std::max(entry.ready, pipe_free(entry.pipe));
  }

  Cycles next_try_ = Cycles::never();
  Warp* favourite_ = nullptr;
  std::vector<Entry> entries_;  ///< Oldest first.
  std::array<Cycles, kPipes> pipe_free_{};
};

}  // namespace weft
