#pragma once

#include <optional>
#include <string_view>

#include "sim/memory/allocation_map.h"

namespace weft::isa {

/// An allocation, as one GPU's kernels see it.
struct Region {
  Allocation allocation;
  Address in_machine;  ///< Where accesses to its first byte go.
  /// Why the GPU cannot reach it at all, or not with atomics. Empty if it can.
  std::string_view obstacle{};
  std::string_view atomic_obstacle{};
};

/// Memory that is mapped, though it is in no allocation.
struct Margin {
  Region nearest;
  Address in_machine;     ///< Where the access goes, which harms nothing of the simulator's.
  bool is_freed = false;  ///< Then `nearest` is what used to be there.
};

/// The global memory of a machine from one of its GPUs: its own, its peers' and the host's.
class MemoryView {
 public:
  virtual ~MemoryView() = default;

  [[nodiscard]] virtual GpuId gpu() const = 0;

  /// The allocation that starts at or last before the address, in the same memory.
  [[nodiscard]] virtual std::optional<Region> nearest(Address address) const = 0;

  /// For an aligned access that no allocation holds. None if it would fault on a card.
  [[nodiscard]] virtual std::optional<Margin> margin_at(const Allocation& access,
                                                        bool writes) const = 0;

  /// How often memory has gone out of reach. Until this changes, a region stays what it was.
  [[nodiscard]] std::uint64_t losses() const { return losses_; }
  void note_loss() { ++losses_; }

 private:
  std::uint64_t losses_ = 0;
};

}  // namespace weft::isa
