#include "models/gpu/dispatch/launch_history.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr std::uint64_t kFewestInstructions = 50'000;
constexpr double kMostSpread = 0.02;
// The stretches between two timed launches double, for as long as those agree.
constexpr unsigned kFirstStretch = 8;
constexpr unsigned kLongestStretch = 64;

}  // namespace

std::optional<LaunchHistory::Guide> LaunchHistory::guide() const {
  return latest_ && spread_ && untimed_in_a_row_ < allowed_in_a_row_
             ? std::optional{Guide{*latest_, *spread_}}
             : std::nullopt;
}

void LaunchHistory::note_size(std::uint64_t warp_instructions) {
  is_worth_keeping_ = warp_instructions >= kFewestInstructions;
}

std::optional<double> LaunchHistory::note_lines(const std::vector<std::uint64_t>& lines) {
  const auto before = std::exchange(lines_, lines);
  if (!before) {
    return std::nullopt;
  }
  std::vector<std::uint64_t> both;
  std::ranges::set_intersection(lines, *before, std::back_inserter(both));
  return static_cast<double>(both.size()) / std::max(1.0, static_cast<double>(lines.size()));
}

void LaunchHistory::start_over() {
  latest_.reset();
  spread_.reset();
  allowed_in_a_row_ = untimed_in_a_row_ = 0;
}

void LaunchHistory::note_timed(Timed launch) {
  spread_.reset();
  if (latest_ && launch.demand.distance_from(latest_->demand) <= kMostSpread) {
    const double spread = std::abs(launch.work.cycles / latest_->work.cycles - 1);
    spread_ = spread <= kMostSpread ? std::optional{spread} : std::nullopt;
  }
  allowed_in_a_row_ =
      spread_ ? std::clamp(2 * allowed_in_a_row_, kFirstStretch, kLongestStretch) : 0;
  untimed_in_a_row_ = 0;
  latest_ = std::move(launch);
}

}  // namespace weft
