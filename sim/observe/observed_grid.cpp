#include "sim/observe/observed_grid.h"

namespace weft {

class ObservedGrid::Block final : public isa::BlockStream, private isa::BlockObserver {
 public:
  Block(const ObservedGrid& grid, std::uint64_t index)
      : grid_(grid),
        index_(index),
        stream_(grid.grid_->start_block(index)),
        next_(grid.shape().warps_per_block(), grid.kernel().instructions().data()),
        goes_by_steps_(grid.observers_.want(Observer::Event::Instructions)) {
    for (Observer* observer : grid.observers_.of(Observer::Event::Blocks)) {
      if (auto follower = grid.observers_.call(
              *observer, [&] { return observer->on_block(grid.launch_, index); })) {
        goes_by_steps_ = goes_by_steps_ || follower->wants_steps();
        followers_.push_back(std::move(follower));
      }
    }
    if (!followers_.empty()) {
      stream_->report_to(*this);
    }
  }

  isa::Step step(unsigned warp, Cycles clock, isa::MemoryAccess& access) override {
    const isa::Step step = stream_->step(warp, clock, access);
    if (goes_by_steps_) {
      const isa::Instruction& instruction = *std::exchange(next_[warp], step.next);
      tell(&BlockObserver::on_step, warp, instruction, step, access);
      const bool accesses = instruction.access_bytes != 0 && step.lanes != 0;
      grid_.observers_.tell(InstructionEvent{grid_.launch_, index_, warp, sm_, clock, instruction,
                                             step.lanes, accesses ? &access : nullptr});
    }
    return step;
  }

  isa::Stretch run(unsigned warp, const isa::Instruction& next, const isa::Leeway& leeway,
                   isa::MemoryAccess& access) override {
    return goes_by_steps_ ? BlockStream::run(warp, next, leeway, access)
                          : stream_->run(warp, next, leeway, access);
  }

  [[nodiscard]] const isa::Registers* registers(unsigned warp) const override {
    return stream_->registers(warp);
  }
  void land_copies() override { stream_->land_copies(); }
  void resume(isa::WarpMask warps) override { stream_->resume(warps); }

  void seat(unsigned warp, isa::Seat seat) override {
    sm_ = seat.sm;
    stream_->seat(warp, seat);
  }

  const isa::Instruction* first(unsigned warp, const isa::Kernel& kernel) override {
    return next_[warp] = stream_->first(warp, kernel);
  }

 private:
  void tell(auto take, const auto&... what) const {
    for (const std::unique_ptr<BlockObserver>& follower : followers_) {
      ((*follower).*take)(what...);
    }
  }

  void on_shared(unsigned warp, isa::LaneMask running, const isa::Instruction& instruction,
                 const isa::MemoryAccess& access, std::span<const std::byte> memory) override {
    tell(&BlockObserver::on_shared, warp, running, instruction, access, memory);
  }
  void on_global(unsigned warp, const isa::Instruction& instruction) override {
    tell(&BlockObserver::on_global, warp, instruction);
  }
  void on_bulk_copy(unsigned warp, const isa::Instruction& instruction,
                    std::uint32_t barrier) override {
    tell(&BlockObserver::on_bulk_copy, warp, instruction, barrier);
  }
  void on_control(unsigned warp, const isa::Instruction& instruction, const isa::Step& step,
                  isa::LaneMask running) override {
    tell(&BlockObserver::on_control, warp, instruction, step, running);
  }

  const ObservedGrid& grid_;
  std::uint64_t index_;
  std::unique_ptr<isa::BlockStream> stream_;
  std::vector<std::unique_ptr<BlockObserver>> followers_;
  std::vector<const isa::Instruction*> next_;  ///< By warp.
  unsigned sm_ = 0;
  bool goes_by_steps_;
};

std::unique_ptr<isa::BlockStream> ObservedGrid::start_block(std::uint64_t index) {
  return std::make_unique<Block>(*this, index);
}

}  // namespace weft
