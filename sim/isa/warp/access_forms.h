// The work on all lanes of an access at once, in host vector instructions.
#pragma once

#include "sim/isa/warp/memory_access.h"

namespace weft::isa {

/// Finds a lane's place among the bytes from the address `start` on. A lambda in code for one
/// instruction set could not be inlined into `MemoryAccess`, which is for all.
template <class Byte>
struct InBytes {
  const MemoryAccess& access;
  std::uint64_t start;
  Byte* bytes;

  Byte* operator()(unsigned lane) const { return bytes + (access.addresses[lane] - start); }
};

struct AccessForms {
  /// Sets every lane's address to `high:low + common`.
  void (*wide_addresses)(const Lanes& low, const Lanes& high, std::uint64_t common,
                         MemoryAccess& access);
  /// Sets every lane's address to `(low << shift) + common`, in 32 bits.
  void (*narrow_addresses)(const Lanes& low, unsigned shift, std::uint32_t common,
                           MemoryAccess& access);
  /// Whether every active lane's access is aligned and lies in the `size` bytes from `start`.
  bool (*all_within)(const MemoryAccess& access, std::uint64_t start, std::uint64_t size);
  /// As `MemoryAccess::load` and `store`, where `bytes` are those from the address `start` on, and
  /// hold all that the access touches.
  void (*load)(const MemoryAccess& access, std::uint64_t start, const std::byte* bytes);
  void (*store)(const MemoryAccess& access, std::uint64_t start, std::byte* bytes);
};

/// The best that this processor has.
const AccessForms& access_forms();

}  // namespace weft::isa
