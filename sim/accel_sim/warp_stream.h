// A file has a block's warps one after another, but they run side by side. So each warp is packed
// when its block starts, at a byte or two for most instructions, and a long one waits on disk.
#pragma once

#include "sim/accel_sim/dependencies.h"
#include "sim/accel_sim/step_table.h"
#include "sim/trace/spool.h"
#include "sim/trace/wire.h"

namespace weft::accel_sim {

/// What the packed warps of one kernel share.
struct WarpStore {
  StepTable steps;
  trace::Spool spool;
};

class WarpStream {
 public:
  /// The warp's steps are `bytes`, and then those in the spool.
  WarpStream(const WarpStore& store, std::string bytes, trace::Spool::Extent spooled);

  [[nodiscard]] const isa::Instruction* next() const { return &next_->instruction; }
  isa::Step step(isa::MemoryAccess& access);

 private:
  void look_ahead();
  void read_addresses(const isa::Instruction& instruction, isa::MemoryAccess& access);

  const WarpStore* store_;
  trace::Decoder in_;
  trace::Spool::Extent spooled_;
  const StepTable::Entry* next_ = nullptr;
  isa::LaneMask lanes_ = isa::kAllLanes;  ///< Of the next step.
  std::uint64_t last_address_ = 0;
};

/// Packs one warp. Only one at a time may use a store.
class WarpPacker {
 public:
  WarpPacker(const KernelHeader& header, WarpStore& store)
      : header_(header), store_(store), spool_start_(store.spool.size()) {}

  void add(const TracedLine& line);
  /// There must have been a line. The warp exits with the last, whatever that is.
  WarpStream finish();

 private:
  [[nodiscard]] isa::Space space_of(const TracedLine& line) const;
  bool arrives_first(isa::LaneMask lanes);
  void pack_addresses(const TracedLine& line);
  void write_held();

  const KernelHeader& header_;
  WarpStore& store_;
  std::uint64_t spool_start_;
  Dependencies dependencies_;
  trace::Encoder out_;
  // A step is held back, since the one after it decides its stall count and whether it jumps.
  std::optional<StepKind> held_;
  trace::Encoder held_details_;
  bool held_has_new_lanes_ = false;
  std::uint64_t pc_ = 0;
  isa::LaneMask lanes_ = isa::kAllLanes;
  isa::LaneMask at_barrier_ = isa::kAllLanes;
  std::uint64_t last_address_ = 0;
};

}  // namespace weft::accel_sim
