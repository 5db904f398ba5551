// What one GPU's kernels can reach of a process's memory.
#include "sim/driver/allocation_table.h"

namespace weft {
namespace {

constexpr std::string_view kOfOtherProcess =
    "it is another process's; share it with cudaIpcGetMemHandle and cudaIpcOpenMemHandle";
constexpr std::string_view kNoAtomics =
    "atomics on another GPU's memory need NVLink, and PCIe has none";

}  // namespace

std::optional<isa::Region> AllocationTable::View::nearest(Address address) const {
  const auto owner = allocated_on(address);
  if (!owner) {
    return nearest_on_host(address);
  }
  const auto allocation = index_of(*owner) < table_.common_->memories.size()
                              ? table_.common_->memories[index_of(*owner)].nearest(address)
                              : std::nullopt;
  return allocation ? std::optional{on_gpu(*allocation)} : std::nullopt;
}

isa::Region AllocationTable::View::on_gpu(const Allocation& allocation) const {
  const GpuId owner = allocated_on(allocation.start).value_or(gpu_);
  isa::Region region{allocation, allocation.start};
  const PeerAccess access = table_.system_.peer_access(gpu_, owner);
  if (table_.is_of_other_process(allocation.start)) {
    region.obstacle = region.atomic_obstacle = kOfOtherProcess;
  } else if (access == PeerAccess::None) {
    region.obstacle = region.atomic_obstacle =
        "it is another GPU's, and this system has no peer access, as with GeForce cards; "
        "use a copy or pinned host memory";
  } else if (!table_.is_open_to(gpu_, allocation.start)) {
    region.obstacle = region.atomic_obstacle =
        table_.own_access_.contains(allocation.start)
            ? "it is from another GPU's pool or graph; call cudaMemPoolSetAccess first, or name "
              "this GPU in its allocation node"
            : "it is another GPU's; call cudaDeviceEnablePeerAccess first";
  } else if (access == PeerAccess::Pcie) {
    region.atomic_obstacle = kNoAtomics;
  }
  return region;
}

isa::Region AllocationTable::View::through(const MappedRange& mapping) const {
  isa::Region region{mapping.range, mapping.target};
  if (!mapping.users[index_of(gpu_)]) {
    region.obstacle = region.atomic_obstacle =
        "it is mapped, but not for this GPU; call cuMemSetAccess first";
  } else if (table_.system_.peer_access(gpu_, allocated_on(mapping.target).value_or(gpu_)) ==
             PeerAccess::Pcie) {
    region.atomic_obstacle = kNoAtomics;
  }
  return region;
}

std::optional<isa::Region> AllocationTable::View::nearest_on_host(Address address) const {
  if (const ManagedArena* managed = table_.managed();
      managed != nullptr && managed->spans(address)) {
    const auto allocation = managed->allocations().nearest(address);
    if (!allocation) {
      return std::nullopt;
    }
    const std::string_view obstacle =
        table_.is_of_other_process(allocation->start) ? kOfOtherProcess : "";
    return {{*allocation, managed->name_of(*allocation).start, obstacle, obstacle}};
  }
  if (is_reserved_pointer(address)) {
    const MappedRange* const mapping = table_.mapping_at(address);
    return mapping != nullptr ? std::optional{through(*mapping)} : std::nullopt;
  }
  if (const auto device = table_.system_.device_at(address)) {
    const Allocation& window = table_.system_.attached[*device];
    return {{window, window.start}};
  }
  const auto after = table_.pinned_.upper_bound(address);
  return after == table_.pinned_.begin() ? std::nullopt
                                         : std::optional{std::prev(after)->second.region};
}

}  // namespace weft
