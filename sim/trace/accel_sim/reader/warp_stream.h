// A file has a block's warps one after another, but they run side by side. So each warp is packed
// when its block starts, at a byte or two for most instructions, and a long one waits on disk.
//
// A packed step is its kind's number, doubled, plus one if new lanes follow. An access goes on with
// its AddressForm, its first address, and then a stride or each lane's offset from that.
#pragma once

#include "sim/trace/accel_sim/reader/step_table.h"
#include "sim/trace/native/spool.h"
#include "sim/trace/native/wire.h"

namespace weft::accel_sim {

enum class AddressForm : std::uint8_t {
  Absent,  ///< The line has none, and nothing follows. All lanes take the first word of the space.
  Strided,
  Near,  ///< Offsets of 16 bits.
  Far,
};

/// What the packed warps of one kernel share.
struct WarpStore {
  StepTable steps;
  trace::Spool spool;
};

/// A warp's steps are `bytes`, and then those in the spool.
struct PackedWarp {
  std::string bytes;
  trace::Spool::Extent spooled;
};

class WarpStream {
 public:
  /// `kinds` must have all that the warp uses.
  WarpStream(const StepTable::Entries& kinds, const trace::Spool& spool, PackedWarp packed);

  [[nodiscard]] const isa::Instruction* next() const { return &next_->instruction; }
  isa::Step step(isa::MemoryAccess& access);

 private:
  void look_ahead();
  void read_from_spool();
  void read_addresses(const isa::Instruction& instruction, isa::MemoryAccess& access);

  const StepTable::Entry* next_ = nullptr;
  const StepTable::Entry* const* kinds_;
  isa::LaneMask lanes_ = isa::kAllLanes;  ///< Of the next step.
  trace::Decoder in_;
  std::uint64_t last_address_ = 0;
  const trace::Spool* spool_;
  trace::Spool::Extent spooled_;
};

}  // namespace weft::accel_sim
