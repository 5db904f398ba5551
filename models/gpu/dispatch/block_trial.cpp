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

constexpr Bytes kLargestStoreLog = 256_MiB;
constexpr std::size_t kMostTouches = kLargestStoreLog.count() / sizeof(Touch);
// A faulty kernel can have one for each access.
constexpr std::size_t kMostFindingsOfBlock = 1024;

constexpr unsigned kRecentTouchBits = 11;

std::uint64_t scattered(std::uint64_t number) { return number * 0x9e37'79b9'7f4a'7c15; }

bool is_picked(std::uint64_t number, std::uint64_t one_in) {
  return scattered(number) <= ~std::uint64_t{0} / one_in;
}

unsigned slow_cycles_of(const isa::Instruction& instruction) {
  switch (instruction.unit) {
    case isa::Unit::Double:
    case isa::Unit::FunctionWide: return 16;
    case isa::Unit::Tensor: return 8;
    case isa::Unit::Function:
    case isa::Unit::Exchange: return 4;
    case isa::Unit::MultiplyWide:
    case isa::Unit::MultiplyHigh: return 2;
    default: return 0;
  }
}

}  // namespace

double Demand::distance_from(const Demand& other) const {
  if (!is_local || !other.is_local) {
    return 1;
  }
  // An SM issues several instructions in the time of a pass or a sector.
  const double negligible = other.instructions / 16;
  const auto apart = [](double own, double its, double least) {
    return std::abs(own - its) / std::max({its, least, 1.0});
  };
  // Lines are counted from a sample, and cost time only if they miss.
  const double noise = 3 * std::sqrt(kLinesForASample * (lines + other.lines));
  const double more_lines = std::max(std::abs(lines - other.lines) - noise, 0.0);
  return std::max({apart(instructions, other.instructions, 0),
                   apart(slow_cycles, other.slow_cycles, other.instructions / 2),
                   apart(shared_passes, other.shared_passes, negligible),
                   apart(sectors, other.sectors, negligible),
                   more_lines / std::max({other.lines, negligible / 4, 1.0})});
}

class BlockTrial::Block final : public isa::BlockStream, private isa::BlockObserver {
 public:
  /// `place` is its among the trial's.
  Block(isa::Grid& grid, BlockTrial& trial, std::size_t place)
      : trial_(trial),
        stream_(grid.start_block(trial.blocks_[place])),
        code_(grid.kernel().instructions().data()),
        tally_(trial.tallies_[place]),
        shows_steps_(!grid.can_restart_blocks()),
        picker_(trial.blocks_[place] << 32),
        warps_(grid.shape().warps_per_block()) {
    if (const DeviceInfo& gpu = trial.site_.device; place >= trial.first_with_touches_) {
      sm_bit_ = static_cast<std::uint8_t>(1U << (place % gpu.sms / gpu.partition_run % 2));
      most_touches_ = kMostTouches / (trial.blocks_.size() - trial.first_with_touches_);
      recent_touches_.resize(std::size_t{1} << kRecentTouchBits);
    }
    if (!shows_steps_) {
      stream_->report_to(*this);
    }
  }

  isa::Step step(unsigned warp, Cycles clock, isa::MemoryAccess& access) override {
    return stream_->step(warp, clock, access);
  }

  isa::Stretch run(unsigned warp, const isa::Instruction& next, const isa::Leeway& leeway,
                   isa::MemoryAccess& access) override {
    // Without a memory, the stream leaves every global access to be seen here.
    const isa::Leeway watched{leeway.rough_clock, leeway.end, leeway.first_cycle, nullptr};
    const isa::Stretch stretch = shows_steps_ ? BlockStream::run(warp, next, watched, access)
                                              : stream_->run(warp, next, watched, access);
    tally_.longest_warp = std::max(tally_.longest_warp, warps_[warp].steps += stretch.steps);
    tally_.slow_cycles += shows_steps_ && stretch.last != nullptr ? slow_cycles_of(next) : 0;
    if (stretch.step.lanes != 0 && stretch.last->access_bytes != 0) {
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
  struct Warp {
    std::uint64_t steps = 0;
    std::ptrdiff_t straight_from = 0;  ///< Where its latest branch or barrier has led.
  };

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
      tally_.is_local &= allocated_on(part.line) == trial_.site_.id;
      if (tally_.touches.size() < most_touches_) {
        const bool reads = instruction.operation == isa::Operation::Load;
        add_touch(
            {part.line, part.sectors, reads ? Touch::Kind::Read : Touch::Kind::Write, sm_bit_});
      }
      if (is_picked(line_number(part.line), kLinesForASample)) {
        tally_.sampled_lines.push_back(line_number(part.line));
      }
    }
    if (!shows_steps_ && instruction.operation != isa::Operation::Load && access.data != nullptr) {
      trial_.stores_.note(access);
    }
  }

  // It joins a recent one of its line, as the L1 would have made it.
  void add_touch(const Touch& touch) {
    std::vector<Touch>& touches = tally_.touches;
    const std::uint64_t key = 2 * line_number(touch.line) + index_of(touch.kind);
    std::uint32_t& recent = recent_touches_[scattered(key) >> (64 - kRecentTouchBits)];
    if (recent < touches.size() && touches[recent].line == touch.line &&
        touches[recent].kind == touch.kind) {
      touches[recent].sectors |= touch.sectors;
    } else {
      recent = static_cast<std::uint32_t>(touches.size());
      touches.push_back(touch);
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

  void on_control(unsigned warp, const isa::Instruction& instruction, const isa::Step& step,
                  isa::LaneMask /*running*/) override {
    const auto before = trial_.slow_cycles_before_.begin();
    const auto from = std::exchange(warps_[warp].straight_from, step.next - code_);
    tally_.slow_cycles += before[&instruction - code_] - before[from];
  }

  void on_finding(const std::function<void()>& report) override {
    if (tally_.findings.size() < kMostFindingsOfBlock) {
      tally_.findings.push_back(report);
    }
  }

  BlockTrial& trial_;
  std::unique_ptr<isa::BlockStream> stream_;
  const isa::Instruction* code_;
  Tally& tally_;
  bool shows_steps_;         ///< For streams that tell no observer of their accesses.
  std::uint8_t sm_bit_ = 0;  ///< For its touches.
  std::size_t most_touches_ = 0;
  std::vector<std::uint32_t> recent_touches_;  ///< Places among them, by a hash of line and kind.
  std::uint64_t picker_;
  std::vector<Warp> warps_;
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
    return std::make_unique<Block>(whole_, trial_, index);
  }
  void prepare() override { whole_.prepare(); }
  [[nodiscard]] bool is_thread_safe() const override { return whole_.is_thread_safe(); }

 private:
  BlockTrial& trial_;
  isa::Grid& whole_;
};

BlockTrial::BlockTrial(const SamplingSite& site, isa::Grid& grid, std::vector<std::uint64_t> blocks,
                       std::size_t first_with_touches,
                       const std::function<void(std::uint64_t)>& on_progress)
    : site_(site),
      first_with_touches_(first_with_touches),
      blocks_(std::move(blocks)),
      tallies_(blocks_.size()),
      stores_(site.memory, site.workers.threads()) {
  std::uint64_t slow_cycles = 0;
  for (const isa::Instruction& instruction : grid.kernel().instructions()) {
    slow_cycles_before_.push_back(
        std::exchange(slow_cycles, slow_cycles + slow_cycles_of(instruction)));
  }
  FunctionalKernel run(std::make_shared<Part>(*this, grid), site.device, site.memory, site.workers);
  try {
    for (Cycles nominal; !run.finished() && stores_.size() <= kLargestStoreLog;) {
      run.take_turn(nominal);
      on_progress(run.warp_instructions());
    }
  } catch (...) {
    report_findings();
    throw;
  }
  is_complete_ = run.finished() && std::ranges::all_of(tallies_, [](const Tally& tally) {
                   return tally.findings.size() < kMostFindingsOfBlock;
                 });
  demand_.instructions = static_cast<double>(run.warp_instructions());
  add_up();
}

void BlockTrial::report_findings() const {
  for (const Tally& tally : tallies_) {
    for (const auto& report : tally.findings) {
      report();
    }
  }
}

std::vector<Touch> BlockTrial::touches() const {
  std::vector<Touch> all;
  for (const Tally& tally : tallies_) {
    all.insert(all.end(), tally.touches.begin(), tally.touches.end());
  }
  return all;
}

void BlockTrial::add_up() {
  Tally all;
  for (const Tally& tally : tallies_) {
    all.shared_accesses += tally.shared_accesses;
    all.shared_samples += tally.shared_samples;
    all.sampled_passes += tally.sampled_passes;
    demand_.slow_cycles += static_cast<double>(tally.slow_cycles);
    all.sectors += tally.sectors;
    demand_.is_local &= tally.is_local;
    sampled_lines_.insert(sampled_lines_.end(), tally.sampled_lines.begin(),
                          tally.sampled_lines.end());
  }
  std::ranges::sort(sampled_lines_);
  sampled_lines_.erase(std::unique(sampled_lines_.begin(), sampled_lines_.end()),
                       sampled_lines_.end());
  demand_.shared_passes = static_cast<double>(all.shared_accesses) *
                          static_cast<double>(all.sampled_passes) /
                          static_cast<double>(std::max<std::uint64_t>(all.shared_samples, 1));
  demand_.sectors = static_cast<double>(all.sectors);
  demand_.lines = static_cast<double>(sampled_lines_.size()) * kLinesForASample;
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
