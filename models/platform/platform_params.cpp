#include "models/platform/platform_params.h"

#include <fmt/format.h>

#include "sim/core/schema.h"

namespace weft {

void PlatformParams::describe(Schema& schema) {
  schema.number("gpus", gpus, {1, kMaxGpus}, "GPUs, named gpu0, gpu1 and so on");
  schema.choice(
      "peer_access", peer_access,
      {{"none", PeerAccess::None}, {"pcie", PeerAccess::Pcie}, {"nvlink", PeerAccess::Nvlink}},
      "How one GPU reaches another; with none, copies are staged in host memory");
  schema.group("gpu", gpu);
  schema.list("per_gpu", per_gpu, gpu, kMaxGpus,
              "By its number, how a GPU differs from gpu: a preset, or any of the same keys");
  schema.group("host", host);
  schema.group("queues", queues);
  schema.group("pcie", pcie);
  schema.group("nvlink", nvlink);
  schema.group("topology", topology);
  schema.group("wait_unit", wait_unit);
}

void PlatformParams::validate() const {
  if (const auto beyond = per_gpu.lower_bound(gpus); beyond != per_gpu.end()) {
    throw SettingError(fmt::format("per_gpu.{}", beyond->first),
                       fmt::format("there are only GPUs 0 to {}; raise system.gpus", gpus - 1));
  }
  static_cast<void>(make_topology());
}

SystemInfo PlatformParams::info() const {
  const Topology graph = make_topology();
  SystemInfo info;
  for (unsigned from = 0; from < gpus; ++from) {
    info.devices.push_back(gpu_at(from).device_info());
    auto& peers = info.peers.emplace_back();
    for (unsigned to = 0; to < gpus; ++to) {
      peers.push_back(graph.peer_access(GpuId{from}, GpuId{to}));
    }
  }
  return info;
}

}  // namespace weft
