// The policy that picks the SM on which a block runs.
#pragma once

#include <optional>
#include <span>

#include "sim/core/policy.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// The block that is next, and the SMs as the command processor knows them.
struct DispatchView {
  const isa::LaunchShape& shape;
  std::uint64_t block;  ///< Its number in the grid. Blocks are dealt in order, from 0.
  const SmResources& need;
  const SmResources& capacity;        ///< Of an empty SM.
  std::span<const SmResources> room;  ///< What each SM has left.

  [[nodiscard]] unsigned sms() const { return static_cast<unsigned>(room.size()); }
  [[nodiscard]] bool fits(unsigned sm) const { return room[sm].covers(need); }
  [[nodiscard]] unsigned resident_blocks(unsigned sm) const {
    return capacity.blocks - room[sm].blocks;
  }
};

/// One for each GPU.
class BlockDispatch : public Policy {
 public:
  static constexpr std::string_view kKind = "block dispatch";
  static constexpr std::string_view kDefault = "round-robin";

  /// An SM in which the block fits, and to which it then goes. Or none: the block then waits until
  /// another has ended, so an empty GPU must not be refused.
  virtual std::optional<unsigned> place(const DispatchView& gpu) = 0;
};

}  // namespace weft
