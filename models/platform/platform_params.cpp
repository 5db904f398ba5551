#include "models/platform/platform_params.h"

#include <fmt/format.h>

#include "sim/core/schema.h"

namespace weft {
namespace {

/// Each of these takes this computer's memory and time, whatever the workload's size.
void check_total_size(const PlatformParams& system) {
  constexpr Bytes kMostL1 = 8_GiB;
  constexpr Bytes kMostL2 = 16_GiB;
  constexpr std::uint64_t kMostPairs = 1U << 22;
  Bytes l1;
  Bytes l2;
  std::uint64_t pairs = 0;
  for (unsigned index = 0; index < system.gpus; ++index) {
    const Gpu::Params& gpu = system.gpu_at(index);
    l1 += gpu.l1.size * gpu.sms;
    l2 += gpu.l2.size + gpu.l2.remote_size;
    pairs += std::uint64_t{gpu.l2.slices} * gpu.dram.channels;
  }
  const auto refuse = [](const char* key, const std::string& total, const std::string& most) {
    throw SettingError(key, fmt::format("all GPUs together have {}, and the limit is {}; use "
                                        "smaller or fewer ones",
                                        total, most));
  };
  if (l1 > kMostL1) {
    refuse("gpu.l1.size", brief(l1) + " of L1", brief(kMostL1));
  }
  if (l2 > kMostL2) {
    refuse("gpu.l2.size", brief(l2) + " of L2", brief(kMostL2));
  }
  if (pairs > kMostPairs) {
    refuse("gpu.l2.slices", fmt::format("{} pairs of an L2 slice and a DRAM channel", pairs),
           std::to_string(kMostPairs));
  }
}

void check_unified(const PlatformParams& system, const SystemInfo& hardware) {
  for (unsigned index = 1; index < system.gpus; ++index) {
    const DeviceInfo& first = hardware.devices.front();
    const DeviceInfo& other = hardware.devices[index];
    if (other.architecture != first.architecture || other.sms != first.sms ||
        other.limits != first.limits) {
      throw SettingError(
          fmt::format("per_gpu.{}", system.per_gpu.contains(index) ? index : 0),
          "unified GPUs need the same architecture, number of SMs and room in an SM");
    }
    if (std::ranges::count(hardware.peers[index], PeerAccess::None) != 0) {
      throw SettingError(
          "unified",
          "the GPUs must reach each other's memory; set system.peer_access to nvlink or pcie");
    }
  }
}

}  // namespace

void PlatformParams::describe(Schema& schema) {
  schema.number("gpus", gpus, {1, kMaxGpus}, "GPUs, named gpu0, gpu1 and so on");
  schema.flag("unified", unified, "Whether a program sees all GPUs as one device");
  block_spread.describe(schema, "block_spread",
                        "Picks the GPU for each block, if they are unified");
  schema.choice(
      "peer_access", peer_access,
      {{"none", PeerAccess::None}, {"pcie", PeerAccess::Pcie}, {"nvlink", PeerAccess::Nvlink}},
      "How one GPU reaches another; with none, copies are staged in host memory");
  schema.group("gpu", gpu);
  schema.list("per_gpu", per_gpu, gpu, kMaxGpus,
              "By its number, how a GPU differs from gpu: a preset, or any of the same keys");
  schema.group("host", host);
  schema.group("queues", queues);
  schema.group("queues.managed", paging_costs);
  schema.group("vm", vm);
  schema.choice(
      "coherence", has_directories, {{"none", false}, {"directory", true}},
      "What keeps a GPU's copies of other GPUs' lines fresh, beside kernel starts and fences");
  schema.group("directory", directory);
  schema.group("pcie", pcie);
  schema.group("nvlink", nvlink);
  schema.group("topology", topology);
  beside_memory.describe(schema, std::string(section_of(Position::BesideMemory)),
                         "Parts beside each L2 slice and the host's memory");
  schema.group(ObserverChoice::kSection, analysis);
}

void PlatformParams::validate() const {
  if (const auto beyond = per_gpu.lower_bound(gpus); beyond != per_gpu.end()) {
    throw SettingError(fmt::format("per_gpu.{}", beyond->first),
                       fmt::format("there are only GPUs 0 to {}; raise system.gpus", gpus - 1));
  }
  check_total_size(*this);
  const SystemInfo all = hardware();
  if (unified) {
    check_unified(*this, all);
  }
}

SystemInfo PlatformParams::info() const {
  SystemInfo seen = hardware();
  if (unified) {
    DeviceInfo& one = seen.devices.front();
    for (const DeviceInfo& other : std::span{seen.devices}.subspan(1)) {
      one.sms += other.sms;
      one.memory = std::min(one.memory + other.memory, kMaxGpuMemory);
      one.l2 += other.l2;
      one.pins.bus_width += other.pins.bus_width;
    }
    seen.devices.resize(1);
    seen.peers = {{PeerAccess::Nvlink}};
  }
  return seen;
}

SystemInfo PlatformParams::hardware() const {
  const Topology graph = make_topology();
  SystemInfo info;
  info.inline_copy = host.inline_copy;
  for (unsigned from = 0; from < gpus; ++from) {
    info.devices.push_back(gpu_at(from).device_info());
    auto& peers = info.peers.emplace_back();
    for (unsigned to = 0; to < gpus; ++to) {
      peers.push_back(graph.peer_access(GpuId{from}, GpuId{to}));
    }
  }
  info.has_multicast = !unified && graph.multicast_switch() &&
                       std::ranges::all_of(info.devices, [](const DeviceInfo& device) {
                         return device.architecture >= 90;
                       });
  return info;
}

}  // namespace weft
