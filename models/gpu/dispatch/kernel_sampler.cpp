#include "models/gpu/dispatch/kernel_sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/functional/functional_kernel.h"

namespace weft {
namespace {

/// Blocks whose demand differs more than this from the timed ones' are timed too.
constexpr double kMostDistance = 0.05;
constexpr double kMostChangeInReuse = 0.25;
/// How far off a rate can be that has seemed steady.
constexpr double kLeastError = 0.02;
/// With fewer, no steady state leaves any to spare.
constexpr std::uint64_t kFewestWavesToSample = 10;

Cycles whole(double cycles) { return Cycles{static_cast<std::int64_t>(cycles)}; }

std::string_view obstacle_to_sampling(const KernelJob& job, const SamplingSite& site) {
  const isa::Kernel& kernel = job.grid->kernel();
  if (job.grid->shape().cluster || job.follows) {
    return "ran in clusters, or started early";
  }
  // What is printed cannot be taken back, and a sleep's length shows in no demand.
  const auto calls_or_sleeps = [](const isa::Instruction& instruction) {
    return instruction.operation == isa::Operation::CallByAddress ||
           instruction.operation == isa::Operation::Sleep;
  };
  if (!has_independent_blocks(kernel) ||
      std::ranges::any_of(kernel.instructions(), calls_or_sleeps)) {
    return "can synchronise across blocks, read the clock, sleep or print";
  }
  return site.obstacle;
}

double fabric_bytes(const WorkTotals& work) {
  return work.counters.at("fabric.sent_bytes") + work.counters.at("fabric.received_bytes");
}

bool reaches_other_memory(const WorkTotals& work) {
  return work.counters.at("remote.reads") + work.counters.at("remote.writes") != 0;
}

double pace_of(const WorkTotals& work) {
  return static_cast<double>(work.cycles.count()) / std::max(1.0, work.issued());
}

Demand per_block(const BlockTrial& trial) {
  return trial.demand() * (1 / static_cast<double>(trial.blocks().size()));
}

}  // namespace

KernelSampler::KernelSampler(const SamplingSite& site, RunningKernel& kernel,
                             LaunchHistories& histories)
    : site_(site),
      kernel_(kernel),
      grid_(*kernel.job.grid),
      history_(histories[{grid_.shared_kernel(), grid_.shape().grid.volume(),
                          grid_.shape().block.volume(), grid_.shape().dynamic_shared}]),
      wave_(std::uint64_t{site.device.sms} * site.device.limits.blocks_per_sm(kernel.block_need)),
      steady_({site.device.sms, site.device.l2,
               static_cast<double>(site.dram.count()) /
                   static_cast<double>(site.device.clock.count())}),
      obstacle_(obstacle_to_sampling(kernel.job, site)) {}

void KernelSampler::begin(Cycles cycle, bool has_gpu_to_itself) {
  if (!has_gpu_to_itself || !obstacle_.empty() || !grid_.can_restart_blocks() ||
      !history_.is_worth_keeping()) {
    return;
  }
  const auto guide = history_.guide();
  const std::uint64_t blocks = grid_.shape().grid.volume();
  const auto trial = guide ? try_blocks(next_blocks(blocks), pace_of(guide->launch.work),
                                        blocks_that_fill_l2(guide->launch.demand))
                           : try_blocks(next_blocks(blocks), 0);
  if (!trial->is_complete()) {
    trial->undo();
    history_.give_up();
    return;
  }
  const auto reuse = history_.note_lines(trial->sampled_lines());
  if (guide && skip_launch(*guide, *trial, reuse.value_or(0))) {
    fabric_bytes_at_skip_ = fabric_bytes(totals_at(cycle));
    last_end_ = cycle;
    true_end_ = cycle + whole(skipped_cycles_);
    return;
  }
  trial->undo();
  for_history_ = {totals_at(cycle), trial->demand(), trial->longest_warp(), reuse};
}

std::uint64_t KernelSampler::blocks_that_fill_l2(const Demand& of_launch) const {
  // A policy that is not strictly by age keeps older lines for several turnovers.
  constexpr double kTurnovers = 4;
  // Of a kernel that uses each line many times, fewer leave much the same lines there.
  constexpr double kMostTurnovers = 16;
  const auto room = static_cast<double>(site_.device.l2.count());
  const double share =
      std::min({1.0, kTurnovers * room / std::max(1.0, of_launch.lines * kLineBytes),
                kMostTurnovers * room / std::max(1.0, of_launch.sectors * kSectorBytes)});
  return static_cast<std::uint64_t>(
      std::ceil(share * static_cast<double>(grid_.shape().grid.volume())));
}

bool KernelSampler::skip_launch(const LaunchHistory::Guide& guide, const BlockTrial& trial,
                                double reuse) {
  const double longer =
      static_cast<double>(trial.longest_warp()) / static_cast<double>(guide.launch.longest_warp);
  const double distance =
      std::max(trial.demand().distance_from(guide.launch.demand), std::abs(longer - 1));
  if (distance > kMostDistance ||
      std::abs(reuse - guide.launch.reuse.value_or(reuse)) > kMostChangeInReuse) {
    return false;
  }
  site_.warm(trial.touches());
  charge(trial, guide.launch.work, kLeastError + guide.spread + guide.launch.error + distance);
  history_.note_untimed((1 - reuse) * trial.demand().lines * kLineBytes /
                        static_cast<double>(site_.device.l2.count()));
  return true;
}

std::uint64_t KernelSampler::take_turn() {
  if (stragglers_.empty()) {
    return next_turn_++;
  }
  const std::uint64_t turn = stragglers_.back();
  stragglers_.pop_back();
  return turn;
}

std::uint64_t KernelSampler::waves_left() const {
  return (grid_.shape().grid.volume() - next_turn_) / wave_;
}

std::vector<std::uint64_t> KernelSampler::next_blocks(std::uint64_t count) const {
  std::vector<std::uint64_t> blocks(count);
  std::iota(blocks.begin(), blocks.end(), next_turn_);
  return blocks;
}

// The last whole wave is always timed, with whatever follows it.
void KernelSampler::note_block(Cycles cycle, bool has_gpu_to_itself) {
  if (!has_gpu_to_itself) {
    steady_.start_over();
    was_disturbed_ = true;
  }
  if (++dealt_ % wave_ != 0 || !obstacle_.empty() || waves_left() < 2) {
    return;
  }
  const WorkTotals totals = totals_at(cycle);
  const WorkTotals wave = totals.since(latest_.value_or(totals));
  latest_ = totals;
  if (fabric_bytes(wave) != 0) {
    steady_.start_over();
    was_disturbed_ = true;
  }
  if (reaches_other_memory(wave)) {
    obstacle_ = "used another GPU's memory, or the host's";
  } else if (const auto stretch = steady_.add(totals)) {
    fabric_bytes_at_skip_ = has_skipped() ? fabric_bytes_at_skip_ : fabric_bytes(totals);
    bool is_steady = true;
    while (is_steady && stragglers_.empty() && waves_left() >= 2) {
      is_steady = skip_wave(*stretch);
    }
    lag_[cycle + 1_cycles] = whole(skipped_cycles_);
    if (!is_steady) {
      steady_.start_over();
    }
  } else if (!usual_ && dealt_ == 2 * wave_ && grid_.can_restart_blocks() &&
             waves_left() + 2 >= kFewestWavesToSample) {
    const auto trial = try_blocks(next_blocks(wave_), 0);
    usual_ = per_block(*trial);
    trial->undo();
  }
}

bool KernelSampler::skip_wave(const WorkTotals& work) {
  const bool can_undo = grid_.can_restart_blocks();
  auto trial = try_blocks(next_blocks(wave_), pace_of(work));
  if (!trial->is_complete()) {
    trial->undo();
    obstacle_ = "does more in a wave than can be taken back";
    return false;
  }
  std::vector<std::uint64_t> stragglers = trial->stragglers();
  if (can_undo && !stragglers.empty()) {
    std::vector<std::uint64_t> others;
    std::ranges::set_difference(trial->blocks(), stragglers, std::back_inserter(others));
    trial->undo();
    trial = try_blocks(std::move(others), pace_of(work));
  }
  const Demand own = per_block(*trial);
  if (!usual_) {
    usual_ = own;
    usual_->instructions =
        static_cast<double>(work.instructions) / static_cast<double>(work.blocks);
  }
  const double distance =
      trial->demand().distance_from(*usual_ * static_cast<double>(trial->blocks().size()));
  const bool is_alike = distance <= kMostDistance;
  usual_ = is_alike ? usual_ : own;
  if (!is_alike && can_undo) {
    trial->undo();
    return false;
  }
  charge(*trial, work, kLeastError + distance);
  next_turn_ += wave_;
  if (can_undo) {
    stragglers_ = std::move(stragglers);
  } else if (!stragglers.empty()) {
    // At worst, it runs no faster than a warp of a full GPU, and alone.
    error_cycles_ +=
        static_cast<double>(trial->longest_warp() * wave_ * grid_.shape().warps_per_block()) *
        pace_of(work);
  }
  return is_alike;
}

std::unique_ptr<BlockTrial> KernelSampler::try_blocks(std::vector<std::uint64_t> blocks,
                                                      double pace, std::size_t with_touches) {
  // So that a time limit ends an endless loop.
  pace = std::max(pace, 1.0 / (site_.device.sms * kSubCores));
  const std::size_t first_with_touches = blocks.size() - with_touches;
  return std::make_unique<BlockTrial>(
      site_, grid_, std::move(blocks), first_with_touches, [&](std::uint64_t instructions) {
        site_.on_progress(Clock{site_.device.clock}.time_of(
                              whole(skipped_cycles_ + static_cast<double>(instructions) * pace)),
                          untimed_instructions_ + instructions);
      });
}

void KernelSampler::charge(const BlockTrial& trial, const WorkTotals& like, double error) {
  const auto instructions = static_cast<std::uint64_t>(trial.demand().instructions);
  trial.report_findings();
  kernel_.blocks_started += trial.blocks().size();
  kernel_.blocks_finished += trial.blocks().size();
  kernel_.warp_instructions += instructions;
  untimed_blocks_ += trial.blocks().size();
  untimed_instructions_ += instructions;
  const double cycles = trial.demand().instructions * pace_of(like);
  skipped_cycles_ += cycles;
  error_cycles_ += cycles * error;
  for (const auto& [name, timed] : like.counters) {
    owed_counts_[name] += trial.demand().instructions / std::max(1.0, like.issued()) * timed;
  }
}

// A long block runs on during the time that is skipped after its start.
void KernelSampler::note_end_of_block(Cycles cycle, Cycles dealt) {
  last_end_ = cycle;
  true_end_ = std::max(true_end_, cycle + std::prev(lag_.upper_bound(dealt))->second);
}

void KernelSampler::note_other_kernel() {
  met_other_kernel_ |= has_skipped();
  for_history_.reset();
}

WorkTotals KernelSampler::totals_at(Cycles cycle) const {
  WorkTotals totals{cycle, kernel_.blocks_finished, kernel_.warp_instructions, {}};
  site_.gpu.for_each_counter([&](const Counter& counter) {
    totals.counters[counter.info().name] += static_cast<double>(counter.value());
  });
  return totals;
}

KernelSampling KernelSampler::finish(Cycles cycle) {
  const Clock clock{site_.device.clock};
  KernelSampling result{kernel_.blocks_finished - untimed_blocks_, untimed_blocks_,
                        clock.time_of(owed()), clock.time_of(whole(error_cycles_))};
  if (has_skipped()) {
    result.met_other_work =
        met_other_kernel_ || fabric_bytes(totals_at({})) != fabric_bytes_at_skip_;
    add_owed_counts();
  } else {
    const char* otherwise = was_disturbed_ ? "shared the GPU with other kernels or with copies"
                                           : "ended before a steady state was seen";
    result.obstacle = obstacle_.empty() ? otherwise : obstacle_;
  }
  if (for_history_) {
    for_history_->work = totals_at(cycle).since(for_history_->work);
    for_history_->error = whole(error_cycles_) / for_history_->work.cycles;
  }
  if (for_history_ && fabric_bytes(for_history_->work) == 0 &&
      !reaches_other_memory(for_history_->work)) {
    result.error += clock.time_of(history_.note_timed(std::move(*for_history_)));
  } else if (dealt_ != 0 || result.met_other_work) {
    history_.start_over();
  }
  history_.note_size(kernel_.warp_instructions);
  return result;
}

void KernelSampler::add_owed_counts() {
  owed_counts_["sm.warp_instructions"] = static_cast<double>(untimed_instructions_);
  owed_counts_["sm.blocks"] = static_cast<double>(untimed_blocks_);
  // All parts of a kind get an even share, so that none looks busier than it would have been.
  std::map<std::string_view, unsigned> takers;
  site_.gpu.for_each_counter([&](const Counter& counter) { ++takers[counter.info().name]; });
  site_.gpu.for_each_counter([&](Counter& counter) {
    double& owed = owed_counts_[counter.info().name];
    const double share = std::max(0.0, std::round(owed / takers[counter.info().name]--));
    owed -= share;
    counter.add(static_cast<std::uint64_t>(share));
  });
}

}  // namespace weft
