#pragma once

#include "models/base/component.h"
#include "sim/memory/address_space.h"
#include "sim/os/worker_pool.h"
#include "sim/runtime/device_info.h"
#include "sim/runtime/region.h"

namespace weft {

/// What sampling needs of a GPU and of the machine around it.
struct SamplingSite {
  const Component& gpu;  ///< For its counters.
  GpuId id;
  DeviceInfo device;
  Bandwidth dram;
  AddressSpace& memory;
  WorkerPool& workers;
  /// Called often while blocks run untimed, with the time and the instructions that they add up to.
  /// It may throw.
  std::function<void(Time, std::uint64_t)> on_progress;
  /// Leaves the L2 as if these accesses had passed it.
  std::function<void(std::span<const Touch>)> warm;
  std::string_view obstacle{};  ///< Why no kernel can be sampled, if that is so.
};

}  // namespace weft
