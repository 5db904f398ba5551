#pragma once

#include "sim/observe/observers.h"

namespace weft {

/// Passes a launch through, and shows its blocks and instructions to observers. Without those a
/// machine runs the grid itself.
class ObservedGrid final : public isa::Grid {
 public:
  /// `observers` must outlive it.
  ObservedGrid(std::shared_ptr<isa::Grid> grid, const LaunchInfo& launch,
               const Observers& observers)
      : Grid(grid->shared_kernel(), grid->shape()),
        grid_(std::move(grid)),
        launch_(launch),
        observers_(observers) {}

  std::unique_ptr<isa::BlockStream> start_block(std::uint64_t index) override;
  void prepare() override { grid_->prepare(); }
  void flush_printing() override { grid_->flush_printing(); }
  [[nodiscard]] bool is_thread_safe() const override {
    return observers_.order() == Observer::Order::Any && grid_->is_thread_safe();
  }

 private:
  class Block;

  std::shared_ptr<isa::Grid> grid_;
  LaunchInfo launch_;
  const Observers& observers_;
};

}  // namespace weft
