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
// Launches that bring new lines change the L2, and slow down once it is full.
constexpr double kMostRenewed = 0.125;
// Among times that vary, some agree by chance. So each disagreement asks for one agreement more.
constexpr unsigned kMostAgreements = 8;

}  // namespace

std::optional<LaunchHistory::Guide> LaunchHistory::guide() const {
  const bool is_due = untimed_in_a_row_ >= allowed_in_a_row_ ||
                      (untimed_in_a_row_ >= kFirstStretch && renewed_in_a_row_ > kMostRenewed);
  return latest_ && spread_ && !is_due ? std::optional{Guide{*latest_, *spread_}} : std::nullopt;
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
  agreements_ = allowed_in_a_row_ = untimed_in_a_row_ = 0;
}

void LaunchHistory::note_untimed(double renewed) {
  ++untimed_in_a_row_;
  renewed_in_a_row_ += renewed;
}

Cycles LaunchHistory::note_timed(Timed launch) {
  // With a guide, it has been timed for differing from that.
  const bool is_comparable =
      latest_ && !guide() && launch.demand.distance_from(latest_->demand) <= kMostSpread;
  const Cycles apart{is_comparable ? std::abs((launch.work.cycles - latest_->work.cycles).count())
                                   : 0};
  const double spread = is_comparable ? apart / latest_->work.cycles : 1;
  agreements_ = spread <= kMostSpread ? agreements_ + 1 : 0;
  disagreements_ += is_comparable && agreements_ == 0 ? 1 : 0;
  const bool is_steady = agreements_ >= std::clamp(disagreements_, 1U, kMostAgreements);
  spread_ = is_steady ? std::optional{spread} : std::nullopt;
  allowed_in_a_row_ =
      is_steady ? std::clamp(2 * allowed_in_a_row_, kFirstStretch, kLongestStretch) : 0;
  renewed_in_a_row_ = 0;
  latest_ = std::move(launch);
  return apart * std::exchange(untimed_in_a_row_, 0U);
}

}  // namespace weft
