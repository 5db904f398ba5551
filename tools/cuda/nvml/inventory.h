// The simulated system as NVML shows it. It starts no machine, so a program may ask and then fork.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/runtime/system_info.h"

namespace weft {
struct PlatformParams;
}

namespace weft::cuda::nvml {

/// What one of NVIDIA's links carries each way. The model's link stands for a bundle of them.
constexpr Bandwidth kNvlinkRate = 25_GBps;

struct PcieLink {
  unsigned generation;
  unsigned width;
};

/// The narrowest link that carries the rate, of the GPU's own generation if that can.
PcieLink pcie_link_for(Bandwidth rate, unsigned architecture);

struct NvlinkEnd {
  std::optional<GpuId> gpu;  ///< None for a switch.
  unsigned node;             ///< Tells switches apart.
  unsigned port;             ///< The link's number there.
};

/// An `nvmlDevice_t` points to one of these.
struct Card {
  GpuId gpu;
  DeviceInfo device;
  Power idle;
  PcieLink pcie;
  std::vector<unsigned> switches_above{};  ///< On its way to the host, the nearest first.
  std::vector<NvlinkEnd> nvlinks{};        ///< Their far ends.

  /// As `nvmlNvlinkVersion_t` numbers 4.0 and 3.0.
  [[nodiscard]] unsigned nvlink_version() const { return device.architecture >= 90 ? 6 : 4; }
};

struct Inventory {
  explicit Inventory(const PlatformParams& params);

  [[nodiscard]] bool has(const Card* handle) const {
    return std::ranges::any_of(cards, [&](const Card& card) { return &card == handle; });
  }

  SystemInfo system;
  std::vector<Card> cards;
};

}  // namespace weft::cuda::nvml
