#pragma once

#include <functional>

#include "sim/driver/allocation_table.h"
#include "sim/runtime/grid_table.h"
#include "sim/runtime/host_program.h"
#include "sim/runtime/range_names.h"

namespace weft {

/// A program that runs now, as opposed to one in a trace.
class LiveProgram final : public HostProgram {
 public:
  using CallbackRunner = std::function<bool(CallbackId)>;

  explicit LiveProgram(AllocationTable& memory) : memory_(memory) {}

  GridTable& grids() { return grids_; }
  RangeNames& ranges() { return ranges_; }
  void run_callbacks_with(CallbackRunner runner) { runner_ = std::move(runner); }

  std::shared_ptr<isa::Grid> take_grid(GridId grid) override { return grids_.take(grid); }
  std::span<std::byte> bytes_at(Address start, Bytes size) override {
    return {start.host_pointer(), size.count()};
  }
  bool run_callback(CallbackId function) override { return !runner_ || runner_(function); }
  void note_host_copy(Address page, HostCopy copy) override {
    memory_.note_host_pages({{page, kGpuPage}, copy});
  }
  [[nodiscard]] std::string_view name_of(RangeId range) const override {
    return ranges_.name_of(range);
  }

 private:
  AllocationTable& memory_;
  GridTable grids_;
  RangeNames ranges_;
  CallbackRunner runner_;
};

}  // namespace weft
