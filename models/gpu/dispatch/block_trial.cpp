#include "models/gpu/dispatch/block_trial.h"

#include <algorithm>
#include <cmath>

#include "models/memory/l1/coalescer.h"
#include "sim/functional/functional_kernel.h"
#include "sim/isa/executor/block_observer.h"
#include "sim/isa/warp/texel_access.h"

namespace weft {
namespace {

// To look at all would take longer than to run the blocks.
constexpr std::uint64_t kSharedAccessesForASample = 8;
constexpr std::uint64_t kLinesForASample = 16;

bool is_picked(std::uint64_t number, std::uint64_t one_in) {
  return number * 0x9e37'79b9'7f4a'7c15 <= ~std::uint64_t{0} / one_in;
}

}  // namespace

double Demand::distance_from(const Demand& other) const {
  // An SM issues several instructions in the time of a pass or a sector.
  const double negligible = other.instructions / 16;
  const auto apart = [](double own, double its, double least) {
    return std::abs(own - its) / std::max({its, least, 1.0});
  };
  // Lines are counted from a sample, and cost time only if they miss.
  const double noise = 3 * std::sqrt(kLinesForASample * (lines + other.lines));
  const double more_lines = std::max(std::abs(lines - other.lines) - noise, 0.0);
  return std::max({apart(instructions, other.instructions, 0),
                   apart(shared_passes, other.shared_passes, negligible),
                   apart(sectors, other.sectors, negligible),
                   more_lines / std::max({other.lines, negligible / 4, 1.0})});
}

class BlockTrial::Block final : public isa::BlockStream, private isa::BlockObserver {
 public:
  Block(isa::Grid& grid, std::uint64_t index, Tally& tally, StoreLog& stores)
      : stream_(grid.start_block(index)),
        tally_(tally),
        stores_(grid.can_restart_blocks() ? &stores : nullptr),
        shows_steps_(!grid.can_restart_blocks()),
        picker_(index << 32),
        steps_(grid.shape().warps_per_block()) {
    if (!shows_steps_) {
      stream_->report_to(*this);
    }
  }

  isa::Step step(unsigned warp, Cycles clock, isa::MemoryAccess& access) override {
    return stream_->step(warp, clock, access);
  }

  isa::Stretch run(unsigned warp, const isa::Instruction& next, unsigned most, Cycles clock,
                   isa::MemoryAccess& access) override {
    const isa::Stretch stretch = stream_->run(warp, next, shows_steps_ ? 1 : most, clock, access);
    tally_.longest_warp = std::max(tally_.longest_warp, steps_[warp] += stretch.steps);
    if (stretch.last->access_bytes != 0 && stretch.step.lanes != 0) {
      note(*stretch.last, access);
    }
    return stretch;
  }

  void land_copies() override { stream_->land_copies(); }
  void resume(isa::WarpMask warps) override { stream_->resume(warps); }
  const isa::Instruction* first(unsigned warp, const isa::Kernel& kernel) override {
    return stream_->first(warp, kernel);
  }

 private:
  void note(const isa::Instruction& instruction, const isa::MemoryAccess& access) {
    if (traits_of(instruction.unit).uses_texture_unit && access.texels != nullptr) {
      for (const isa::MemoryAccess& piece : access.texels->pieces) {
        note_global(instruction, piece);
      }
    } else if (access.lanes != 0 && access.space(instruction) == isa::Space::Global) {
      note_global(instruction, access);
    } else if (access.lanes != 0 && shows_steps_ &&
               access.space(instruction) == isa::Space::Shared) {
      on_shared(0, 0, instruction, access, {});
    }
  }

  void note_global(const isa::Instruction& instruction, const isa::MemoryAccess& access) {
    LineAccesses buffer;
    for (const LineAccess& part : coalesce(access, buffer)) {
      tally_.sectors += count_of(part.sectors);
      if (is_picked(line_number(part.line), kLinesForASample)) {
        tally_.sampled_lines.push_back(line_number(part.line));
      }
    }
    if (stores_ != nullptr && instruction.operation != isa::Operation::Load &&
        access.data != nullptr) {
      stores_->note(access);
    }
  }

  void on_shared(unsigned /*warp*/, isa::LaneMask /*running*/, const isa::Instruction& instruction,
                 const isa::MemoryAccess& access, std::span<const std::byte> /*memory*/) override {
    ++tally_.shared_accesses;
    if (access.lanes != 0 && is_picked(++picker_, kSharedAccessesForASample)) {
      ++tally_.shared_samples;
      tally_.sampled_passes += instruction.operation == isa::Operation::Atomic
                                   ? atomic_passes(access, 1)
                                   : bank_passes(access);
    }
  }

  std::unique_ptr<isa::BlockStream> stream_;
  Tally& tally_;
  StoreLog* stores_;
  bool shows_steps_;  ///< For streams that tell no observer of their accesses.
  std::uint64_t picker_;
  std::vector<std::uint64_t> steps_;  ///< By warp.
};

/// The blocks as a launch of their own.
class BlockTrial::Part final : public isa::Grid {
 public:
  Part(BlockTrial& trial, isa::Grid& whole)
      : Grid(whole.shared_kernel(), {{static_cast<unsigned>(trial.blocks_.size())},
                                     whole.shape().block,
                                     whole.shape().dynamic_shared}),
        trial_(trial),
        whole_(whole) {}

  std::unique_ptr<isa::BlockStream> start_block(std::uint64_t index) override {
    return std::make_unique<Block>(whole_, trial_.blocks_[index], trial_.tallies_[index],
                                   trial_.stores_);
  }
  void prepare() override { whole_.prepare(); }
  [[nodiscard]] bool is_thread_safe() const override { return whole_.is_thread_safe(); }

 private:
  BlockTrial& trial_;
  isa::Grid& whole_;
};

BlockTrial::BlockTrial(const SamplingSite& site, isa::Grid& grid, std::vector<std::uint64_t> blocks,
                       const std::function<void(std::uint64_t)>& on_progress)
    : blocks_(std::move(blocks)),
      tallies_(blocks_.size()),
      stores_(site.memory, site.workers.threads()) {
  FunctionalKernel run(std::make_shared<Part>(*this, grid), site.device, site.memory, site.workers);
  for (Cycles nominal; !run.finished();) {
    run.take_turn(nominal);
    on_progress(run.warp_instructions());
  }
  demand_.instructions = static_cast<double>(run.warp_instructions());
  add_up();
}

void BlockTrial::add_up() {
  Tally all;
  for (const Tally& tally : tallies_) {
    all.shared_accesses += tally.shared_accesses;
    all.shared_samples += tally.shared_samples;
    all.sampled_passes += tally.sampled_passes;
    all.sectors += tally.sectors;
    all.sampled_lines.insert(all.sampled_lines.end(), tally.sampled_lines.begin(),
                             tally.sampled_lines.end());
  }
  std::ranges::sort(all.sampled_lines);
  const auto different =
      std::unique(all.sampled_lines.begin(), all.sampled_lines.end()) - all.sampled_lines.begin();
  demand_.shared_passes = static_cast<double>(all.shared_accesses) *
                          static_cast<double>(all.sampled_passes) /
                          static_cast<double>(std::max<std::uint64_t>(all.shared_samples, 1));
  demand_.sectors = static_cast<double>(all.sectors);
  demand_.lines = static_cast<double>(different) * kLinesForASample;
}

std::uint64_t BlockTrial::longest_warp() const {
  return std::ranges::max_element(tallies_, {}, &Tally::longest_warp)->longest_warp;
}

std::vector<std::uint64_t> BlockTrial::stragglers() const {
  constexpr std::uint64_t kTimesAsLong = 4;
  std::vector<std::uint64_t> lengths(tallies_.size());
  std::ranges::transform(tallies_, lengths.begin(), &Tally::longest_warp);
  // Not the median, since half of a triangle's blocks end at once.
  const auto usual = lengths.begin() + std::ssize(lengths) * 3 / 4;
  std::ranges::nth_element(lengths, usual);
  std::vector<std::uint64_t> found;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    if (tallies_[index].longest_warp > kTimesAsLong * *usual) {
      found.push_back(blocks_[index]);
    }
  }
  return found;
}

}  // namespace weft
