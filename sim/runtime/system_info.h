#pragma once

#include <algorithm>
#include <vector>

#include "sim/memory/allocation_map.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// How one GPU's kernels and copy engines reach another's memory.
enum class PeerAccess : std::uint8_t {
  None,    ///< They do not: copies are staged in host memory.
  Pcie,    ///< With loads and stores.
  Nvlink,  ///< With atomics too. A GPU reaches its own memory like this.
};

/// What a host program may know about a machine's GPUs.
struct SystemInfo {
  std::vector<DeviceInfo> devices;
  std::vector<std::vector<PeerAccess>> peers;  ///< By the GPU that accesses, then by the owner.
  Bytes inline_copy = 64_KiB;  ///< The largest pageable upload that does not wait for its queue.
  std::vector<Allocation> attached{};  ///< The addresses of users' own devices on the fabric.
  bool has_multicast = false;  ///< Whether one access can reach the memories of several GPUs.

  /// Which of those holds an address, if any.
  [[nodiscard]] std::optional<std::size_t> device_at(Address address) const {
    const auto found = std::ranges::find_if(
        attached, [&](const Allocation& window) { return window.holds(address, 1_B); });
    return found == attached.end() ? std::nullopt
                                   : std::optional<std::size_t>{found - attached.begin()};
  }
  [[nodiscard]] unsigned gpu_count() const { return static_cast<unsigned>(devices.size()); }
  [[nodiscard]] const DeviceInfo& device(GpuId gpu) const { return devices.at(index_of(gpu)); }
  [[nodiscard]] PeerAccess peer_access(GpuId from, GpuId to) const {
    return peers.at(index_of(from)).at(index_of(to));
  }
};

}  // namespace weft
