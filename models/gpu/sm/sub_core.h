#pragma once

#include <vector>

#include "models/gpu/sm/issue_times.h"
#include "models/gpu/sm/warp.h"

namespace weft {

// As `std::min` and `std::max`, which GCC turns into a choice of address and a load.
constexpr Cycles sooner(Cycles a, Cycles b) { return Cycles{a < b ? a.count() : b.count()}; }
constexpr Cycles later(Cycles a, Cycles b) { return Cycles{a < b ? b.count() : a.count()}; }

/// A quarter of an SM: its warps, its pipes, and the scheduler that picks one warp a cycle.
class SubCore {
 public:
  void schedule_with(std::unique_ptr<WarpScheduler> scheduler);

  void add(Warp& warp);
  void remove(const Warp& warp);
  [[nodiscard]] std::size_t warp_count() const { return entries_.size(); }

  /// Notes when the warp's next instruction is ready, and which pipe it needs.
  void update(const Warp& warp, Pipe pipe) {
    Entry& entry = entries_[warp.rank];
    entry.last_issue = warp.last_issue;
    entry.pipe = pipe;
    times_.set_warp(warp.rank, warp.ready, pipe);
    next_try_ = sooner(next_try_, later(warp.ready, pipe_free(pipe)));
  }

  /// No warp can issue before this cycle.
  [[nodiscard]] Cycles next_try() const { return next_try_; }

  /// The warp that issues in this cycle, if any.
  [[gnu::flatten]] Warp* pick(Cycles cycle) {
    if (!times_.reaches(cycle)) [[unlikely]] {
      move_origin(cycle);
    }
    const std::uint32_t ready = times_.due_by(cycle, entries_.size());
    if (ready == 0 || cycle < operands_read_) [[unlikely]] {
      return nullptr;
    }
    return (ready & favourite_) != 0 ? entries_[isa::lowest_lane(favourite_)].warp
                                     : ask_scheduler(ready, cycle);
  }
  /// After a `pick` that has found none.
  [[gnu::flatten]] void pass(Cycles cycle) {
    next_try_ = times_.soonest(entries_.size());
    end_try(cycle);
  }
  /// After one that has, and before the warp's `update`. To free its pipe before `free` takes
  /// `reopen`.
  [[gnu::flatten]] void begin_issue(const Warp& warp, bool yields, Pipe pipe, Cycles free) {
    next_try_ = times_.soonest_after(warp.rank, pipe, free, entries_.size());
    favourite_ = (is_greedy_ && !yields ? 1U : 0U) << warp.rank;
  }
  /// After the issue.
  void end_try(Cycles cycle) {
    next_try_ = later(next_try_, later(cycle + 1_cycles, operands_read_));
  }

  /// Visits the warps that are likely to issue in a window. One that has been passed over for long
  /// will be again.
  template <class Visit>
  void for_each_due(Cycles start, Cycles end, Visit visit) {
    if (!times_.reaches(start)) [[unlikely]] {
      move_origin(start);
    }
    const Cycles long_ago = start - (end - start);
    const std::uint32_t overdue = times_.due_by(start, entries_.size());
    isa::for_each_bit(times_.due_by(end - 1_cycles, entries_.size()), [&](unsigned rank) {
      if ((overdue >> rank & 1) == 0 || entries_[rank].last_issue >= long_ago) {
        visit(*entries_[rank].warp);
      }
    });
  }

  /// What the warp's next instruction reads of each bank, if it issues now.
  [[nodiscard]] isa::BankReads reads_of(const Warp& warp) const {
    return warp.next->bank_reads[warp.last_issue == last_issue_ ? 1 : 0];
  }
  /// Each of the two banks gives one register a cycle. Reads may lag `window` cycles behind the
  /// issue, and beyond that hold up all warps. Returns how long the busier bank takes.
  Cycles read_operands(isa::BankReads reads, Cycles window, Cycles cycle) {
    for (std::size_t bank = 0; bank < reads.size(); ++bank) {
      bank_free_[bank] = std::max(bank_free_[bank], cycle) + Cycles{reads[bank]};
    }
    operands_read_ = std::max(bank_free_[0], bank_free_[1]) - window + 1_cycles;
    last_issue_ = cycle;
    return Cycles{std::max(reads[0], reads[1])};
  }

  /// Nothing issues before this cycle.
  void pause_until(Cycles cycle) { operands_read_ = later(operands_read_, cycle); }

  /// FP32 has two halves, each held for `interval`. The second is the multiplier, and is taken
  /// only while the first is busy.
  void use_single(bool does, Cycles cycle, Cycles interval) {
    const unsigned half = single_free_[0] <= cycle ? 0 : 1;
    single_free_[half | (does ? 0 : 2)] = cycle + interval;
  }
  /// For how long FP32 still holds the multiplier. The scheduler does not know that.
  [[nodiscard]] Cycles multiplier_lent(Cycles cycle) const {
    return later(single_free_[1], cycle) - cycle;
  }

  [[nodiscard]] Cycles pipe_free(Pipe pipe) const { return pipe_free_[index_of(pipe)]; }
  void occupy(Pipe pipe, Cycles until) {
    pipe_free_[index_of(pipe)] = until;
    times_.set_pipe(pipe, until);
  }
  /// Frees a pipe earlier than `occupy` or `begin_issue` said.
  void reopen(Pipe pipe, Cycles cycle) {
    occupy(pipe, cycle);
    next_try_ = std::min(next_try_, cycle);
  }

 private:
  using Entry = WarpView::Entry;

  Warp* ask_scheduler(std::uint32_t ready, Cycles cycle) {
    const WarpView view(entries_, ready, cycle);
    const unsigned rank = scheduler_->pick(view);
    if (rank >= view.size() || !view.is_ready(rank)) {
      reject_answer(WarpScheduler::kKind, "picked a warp that is not ready");
    }
    return entries_[rank].warp;
  }
  void move_origin(Cycles cycle);

  Cycles next_try_ = Cycles::never();
  Cycles last_issue_;
  Cycles operands_read_;
  std::array<Cycles, 2> bank_free_{};
  /// The last two take other pipes' times, which saves a branch.
  std::array<Cycles, 4> single_free_{};
  std::uint32_t favourite_ = 0;  ///< A bit for its rank.
  IssueTimes times_;
  std::vector<Entry> entries_;  ///< Oldest first.
  std::array<Cycles, kPipes> pipe_free_{};
  std::unique_ptr<WarpScheduler> scheduler_;
  bool is_greedy_ = false;
  std::uint32_t serials_ = 0;
};

}  // namespace weft
