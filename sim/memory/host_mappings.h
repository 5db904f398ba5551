#pragma once

#include <map>
#include <span>

#include "sim/memory/address.h"
#include "sim/os/mapped_pages.h"

namespace weft {

/// The host memory that kernels can reach, and its place in the host's window.
/// Places depend only on the order and the sizes of the buffers.
class HostMappings {
 public:
  HostMappings() { buffers_.emplace(kSpill, spill_.bytes()); }

  /// A place that is always mapped, and belongs to no buffer: for accesses that miss theirs.
  static Address spill(Bytes offset) { return kSpill + Bytes{offset.count() % kSpillSize.count()}; }

  /// Returns the buffer's place.
  Address add(std::span<std::byte> buffer);
  void remove(Address place) { buffers_.erase(place); }

  /// The bytes behind `size` addresses of the window, cut off at the end of their buffer.
  [[nodiscard]] std::span<std::byte> bytes_at(Address address, Bytes size) const;

 private:
  static constexpr Bytes kSpillSize = 2_MiB;
  /// So far up that buffers, whose places are never used again, do not get there.
  static constexpr Address kSpill = kHostWindow + kGpuWindowSize * 64;

  MappedPages spill_{kSpillSize};
  std::map<Address, std::span<std::byte>> buffers_;
  Address next_ = kHostWindow;
};

}  // namespace weft
