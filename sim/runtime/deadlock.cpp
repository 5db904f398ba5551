#include "sim/runtime/deadlock.h"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "sim/runtime/activity.h"

namespace weft {
namespace {

constexpr std::size_t kMostWaitsShown = 12;

std::string stuck_text(const isa::StuckWarp& warp) {
  const std::string place = warp.kernel->describe(*warp.instruction);
  if (warp.kind == isa::StuckWarp::Kind::AtBarrier) {
    return "at the barrier in " + place;
  }
  if (!warp.address) {
    return "in an endless loop at " + place;
  }
  return fmt::format("{} {:#x} (memory of {}), which nothing is left to write, in {}",
                     warp.kind == isa::StuckWarp::Kind::Parked ? "parked on" : "polling",
                     warp.address->value(), place_name(allocated_on(*warp.address)), place);
}

/// A line for all the warps of one GPU that wait at one instruction. Barriers come last, since
/// they only pass on another wait.
std::string waits_text(const std::string& host, const std::vector<isa::StuckWarp>& warps,
                       const std::vector<CrowdedKernel>& crowded) {
  struct Group {
    const isa::StuckWarp* first = nullptr;
    std::size_t warps = 0;
  };
  std::map<std::tuple<bool, GpuId, std::string, std::ptrdiff_t>, Group> groups;
  for (const isa::StuckWarp& warp : warps) {
    Group& group =
        groups[{warp.kind == isa::StuckWarp::Kind::AtBarrier, warp.gpu, warp.kernel->name(),
                warp.instruction - warp.kernel->instructions().data()}];
    // The warps come in no fixed order.
    const auto rank = [](const isa::StuckWarp& one) {
      return std::tuple{one.block, one.address.value_or(Address{}).value(), one.kind};
    };
    group.first = group.first == nullptr || rank(warp) < rank(*group.first) ? &warp : group.first;
    ++group.warps;
  }
  std::vector<std::string> lines{host};
  for (const CrowdedKernel& kernel : crowded) {
    lines.push_back(fmt::format(
        "{}: {} block(s) of kernel {} cannot start until others end; blocks that wait for each "
        "other must all be resident, so launch fewer",
        place_name(kernel.gpu), kernel.blocks_left, kernel.name));
  }
  for (const auto& [key, group] : groups) {
    lines.push_back(fmt::format("{}: {} warp(s), from block {} on: {}",
                                place_name(group.first->gpu), group.warps, group.first->block,
                                stuck_text(*group.first)));
  }
  if (const std::size_t count = lines.size(); count > kMostWaitsShown + 1) {
    lines.resize(kMostWaitsShown);
    lines.push_back(fmt::format("and {} more such waits", count - kMostWaitsShown));
  }
  return fmt::format("{}", fmt::join(lines, "\n  "));
}

}  // namespace

void DeadlockDetector::check(const Probe& probe, const std::function<std::string()>& host) {
  if (checks_to_rest_ != 0) {
    --checks_to_rest_;
    return;
  }
  const bool starts = checks_in_trial_++ == 0;
  const auto standstill = starts || watch_.in_trial() ? probe() : std::nullopt;
  if (standstill && (starts || is_draining_)) {
    // The proof starts over until the last earlier write has arrived.
    is_draining_ = starts || standstill->is_draining;
    changes_ = standstill->changes;
    watch_.begin_trial(turns_);
  } else if (!standstill || standstill->changes != changes_) {
    turns_ = !starts && watch_.ran_out_of_turns() ? std::min(2 * turns_, kMostTurns) : kFewestTurns;
    rest();
  } else if (const auto stuck = watch_.stuck_warps(standstill->parked); stuck && !stuck->empty()) {
    on_proof([&] { return waits_text(host(), *stuck, standstill->crowded); });
  } else if (checks_in_trial_ > patience_) {
    // A warp that moved once and then blocked stays unproven until the next trial.
    patience_ *= 2;
    rest();
  }
}

void DeadlockDetector::give_up(const Standstill& standstill, const std::string& host) {
  watch_.begin_trial(turns_);
  throw Deadlock(waits_text(
      host, watch_.stuck_warps(standstill.parked).value_or(std::vector<isa::StuckWarp>{}),
      standstill.crowded));
}

// A thread may have answered and ended just before the proof, so it takes a second one.
void DeadlockDetector::on_proof(const std::function<std::string()>& waits) {
  const bool may_be_answered = threads_ != nullptr && threads_->may_still_act();
  if (threads_ == nullptr || (was_unanswerable_ && !may_be_answered)) {
    throw Deadlock(waits());
  }
  rest();
  was_unanswerable_ = !may_be_answered;
  if (may_be_answered) {
    threads_->note_standstill(waits);
  }
}

void DeadlockDetector::rest() {
  constexpr unsigned kRestPerCheck = 32;
  watch_.close_trial();
  was_unanswerable_ = false;
  checks_to_rest_ = kRestPerCheck * std::exchange(checks_in_trial_, 0);
}

}  // namespace weft
