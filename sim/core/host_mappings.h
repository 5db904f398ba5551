#pragma once

#include <map>
#include <span>

#include "sim/core/address.h"

namespace weft {

/// The host memory that kernels can reach, and its place in the host's window.
/// Places depend only on the order and the sizes of the buffers.
class HostMappings {
 public:
  /// Returns the buffer's place.
  Address add(std::span<std::byte> buffer);
  void remove(Address place) { buffers_.erase(place); }

  /// The bytes behind `size` addresses of the window, cut off at the end of their buffer.
  [[nodiscard]] std::span<std::byte> bytes_at(Address address, Bytes size) const;

 private:
  std::map<Address, std::span<std::byte>> buffers_;
  Address next_ = kHostWindow;
};

}  // namespace weft
