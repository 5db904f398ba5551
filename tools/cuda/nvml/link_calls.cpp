// PCIe, NVLink, and how GPUs reach each other.
#include <fmt/format.h>

#include "tools/cuda/core/devices/device_attributes.h"
#include "tools/cuda/launcher/pci_view.h"
#include "tools/cuda/nvml/nvml_entry.h"

namespace weft::cuda::nvml {
namespace {

struct PciNumbers {
  unsigned domain = launcher::kPciDomain;
  unsigned bus;
  unsigned device = 0;
  unsigned maker_and_model = 0x10de;
  unsigned subsystem = 0;

  /// It leaves the rest of the field alone: NCCL declares a shorter structure than NVML does.
  void write(std::span<char> field, int domain_digits) const {
    give_string(fmt::format("{:0{}X}:{:02X}:{:02X}.0", domain, domain_digits, bus, device),
                field.data(), static_cast<unsigned>(field.size()));
  }
};

/// `nvmlPciInfo_t`, as the older calls fill it.
struct ShortPciInfo {
  std::array<char, 16> address;
  PciNumbers numbers;
};

struct PciInfo {
  ShortPciInfo start;
  std::array<char, 32> long_address;
};

/// `nvmlPciInfoExt_t`.
struct ClassedPciInfo {
  unsigned version;
  PciNumbers numbers;
  std::array<unsigned, 2> classes;
  std::array<char, 32> long_address;
};

/// `nvmlGpuFabricInfo_t`. All zeros say that the GPU is in no fabric of several computers.
struct FabricInfo {
  std::array<std::byte, 16> cluster;
  Result status;
  unsigned clique;
  std::uint8_t state;
};

struct VersionedFabricInfo {
  unsigned version;
  FabricInfo info;
  unsigned health;
};

void fill(ShortPciInfo& info, const PciNumbers& numbers) {
  info.numbers = numbers;
  numbers.write(info.address, 4);
}
void fill(PciInfo& info, const PciNumbers& numbers) {
  fill(info.start, numbers);
  numbers.write(info.long_address, 8);
}

Result give_own_place(const Card* card, auto* info) {
  return answer_for(card,
                    [&](const Card& one) { fill(place_of(info), {.bus = pci_bus_of(one.gpu)}); });
}

Result answer_for_link(const Card* card, unsigned link,
                       const std::function<void(const NvlinkEnd&)>& body) {
  return answer_for(card, [&](const Card& one) {
    expect(link < one.nvlinks.size(), Result::NotSupported);
    body(one.nvlinks[link]);
  });
}

Result give_far_place(const Card* card, unsigned link, auto* info) {
  constexpr unsigned kDevicesOnBus = 32;
  return answer_for_link(card, link, [&](const NvlinkEnd& end) {
    fill(place_of(info),
         end.gpu ? PciNumbers{.bus = pci_bus_of(*end.gpu)}
                 : PciNumbers{.bus = launcher::kFirstBusOfSwitches + end.node / kDevicesOnBus,
                              .device = end.node % kDevicesOnBus});
  });
}

Result answer_for_pair(const Card* first, const Card* second,
                       const std::function<void(const SystemInfo&)>& body) {
  return answer([&](const Inventory& all) {
    expect(all.has(first) && all.has(second));
    body(all.system);
  });
}

}  // namespace

extern "C" {

Result nvmlDeviceGetPciInfo_v3(const Card* card, PciInfo* info) {
  return give_own_place(card, info);
}
Result nvmlDeviceGetPciInfo_v2(const Card* card, ShortPciInfo* info) {
  return give_own_place(card, info);
}
Result nvmlDeviceGetPciInfo(const Card* card, ShortPciInfo* info) {
  return give_own_place(card, info);
}

Result nvmlDeviceGetPciInfoExt(const Card* card, ClassedPciInfo* info) {
  constexpr std::array k3dController{3U, 2U};
  return answer_for(card, [&](const Card& one) {
    versioned(info, 1).numbers = {.bus = pci_bus_of(one.gpu)};
    info->classes = k3dController;
    info->numbers.write(info->long_address, 8);
  });
}

// The link never slows down to save power.
Result nvmlDeviceGetMaxPcieLinkGeneration(const Card* card, unsigned* generation) {
  return answer_for(card, [&](const Card& one) { place_of(generation) = one.pcie.generation; });
}
Result nvmlDeviceGetCurrPcieLinkGeneration(const Card* card, unsigned* generation) {
  return nvmlDeviceGetMaxPcieLinkGeneration(card, generation);
}
Result nvmlDeviceGetGpuMaxPcieLinkGeneration(const Card* card, unsigned* generation) {
  return nvmlDeviceGetMaxPcieLinkGeneration(card, generation);
}
// Its speeds are numbered as the generations are.
Result nvmlDeviceGetPcieLinkMaxSpeed(const Card* card, unsigned* speed) {
  return nvmlDeviceGetMaxPcieLinkGeneration(card, speed);
}
Result nvmlDeviceGetMaxPcieLinkWidth(const Card* card, unsigned* width) {
  return answer_for(card, [&](const Card& one) { place_of(width) = one.pcie.width; });
}
Result nvmlDeviceGetCurrPcieLinkWidth(const Card* card, unsigned* width) {
  return nvmlDeviceGetMaxPcieLinkWidth(card, width);
}

Result nvmlDeviceGetNvLinkState(const Card* card, unsigned link, unsigned* is_active) {
  return answer_for_link(card, link, [&](const NvlinkEnd&) { place_of(is_active) = 1; });
}

Result nvmlDeviceGetNvLinkVersion(const Card* card, unsigned link, unsigned* version) {
  return answer_for_link(card, link,
                         [&](const NvlinkEnd&) { place_of(version) = card->nvlink_version(); });
}

Result nvmlDeviceGetNvLinkCapability(const Card* card, unsigned link, unsigned capability,
                                     unsigned* has) {
  enum Capability : unsigned { Peers, HostMemory, PeerAtomics, HostAtomics, Sli, Exists };
  return answer_for_link(card, link, [&](const NvlinkEnd&) {
    expect(capability <= Exists);
    place_of(has) =
        capability == Peers || capability == PeerAtomics || capability == Exists ? 1 : 0;
  });
}

Result nvmlDeviceGetNvLinkRemotePciInfo_v2(const Card* card, unsigned link, PciInfo* info) {
  return give_far_place(card, link, info);
}
Result nvmlDeviceGetNvLinkRemotePciInfo(const Card* card, unsigned link, ShortPciInfo* info) {
  return give_far_place(card, link, info);
}

Result nvmlDeviceGetNvLinkRemoteDeviceType(const Card* card, unsigned link, unsigned* type) {
  enum Type : unsigned { Gpu = 0, Switch = 2 };
  return answer_for_link(card, link,
                         [&](const NvlinkEnd& end) { place_of(type) = end.gpu ? Gpu : Switch; });
}

Result nvmlDeviceGetP2PStatus(const Card* from, const Card* to, unsigned capability,
                              unsigned* status) {
  enum Capability : unsigned { Reads, Writes, OverNvlink, Atomics, OverPcie };
  enum PeerStatus : unsigned { Ok = 0, NotByChipset = 1, NotAtAll = 5 };
  return answer_for_pair(from, to, [&](const SystemInfo& system) {
    expect(capability <= OverPcie);
    const PeerAccess access = system.peer_access(from->gpu, to->gpu);
    if (from == to) {
      place_of(status) = NotAtAll;
    } else if (capability == OverNvlink || capability == Atomics) {
      place_of(status) = access == PeerAccess::Nvlink ? Ok : NotAtAll;
    } else {
      place_of(status) = access != PeerAccess::None ? Ok : NotByChipset;
    }
  });
}

Result nvmlDeviceGetTopologyCommonAncestor(const Card* first, const Card* second, unsigned* level) {
  enum Level : unsigned { Itself = 0, OneSwitch = 10, Switches = 20, HostBridge = 30 };
  return answer_for_pair(first, second, [&](const SystemInfo&) {
    const std::vector<unsigned>& ours = first->switches_above;
    const std::vector<unsigned>& theirs = second->switches_above;
    if (first == second) {
      place_of(level) = Itself;
    } else if (std::ranges::find_first_of(ours, theirs) == ours.end()) {
      place_of(level) = HostBridge;
    } else {
      place_of(level) = ours.front() == theirs.front() ? OneSwitch : Switches;
    }
  });
}

Result nvmlDeviceGetGpuFabricInfo(const Card* card, FabricInfo* info) {
  return answer_for(card, [&](const Card&) { place_of(info) = {}; });
}

// The third version only adds to the second's end.
Result nvmlDeviceGetGpuFabricInfoV(const Card* card, VersionedFabricInfo* info) {
  constexpr unsigned kThird = (sizeof(VersionedFabricInfo) + 4) | 3U << 24;
  return answer_for(card, [&](const Card&) {
    const unsigned version = place_of(info).version == kThird ? kThird : versioned(info, 2).version;
    std::fill_n(reinterpret_cast<std::byte*>(info), version & 0xff'ffff, std::byte{});
    info->version = version;
  });
}

}  // extern "C"

}  // namespace weft::cuda::nvml
