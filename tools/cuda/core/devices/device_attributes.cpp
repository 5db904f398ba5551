#include "tools/cuda/core/devices/device_attributes.h"

#include <fmt/format.h>

#include <charconv>

#include "sim/core/digest.h"
#include "sim/core/text.h"
#include "tools/cuda/core/code/launch_rules.h"
#include "tools/cuda/core/devices/texture_attributes.h"
#include "tools/cuda/launcher/pci_view.h"

namespace weft::cuda {
namespace {

std::uint64_t kilohertz(Frequency clock) { return clock.count() / 1000; }

}  // namespace

std::uint64_t attribute_of(const SystemInfo& system, GpuId gpu, Attribute attribute) {
  using enum Attribute;
  for (const auto& [number, limit] : texture_limit::kAttributes) {
    if (attribute == Attribute{number}) {
      return limit;
    }
  }
  const DeviceInfo& device = system.device(gpu);
  const SmResources& sm = device.limits.capacity;
  const std::map<Attribute, std::uint64_t> values{
      {MaxThreadsPerBlock, kMaxThreadsPerBlock},
      {MaxBlockDimX, kLargestBlock.x},
      {MaxBlockDimY, kLargestBlock.y},
      {MaxBlockDimZ, kLargestBlock.z},
      {MaxGridDimX, kLargestGrid.x},
      {MaxGridDimY, kLargestGrid.y},
      {MaxGridDimZ, kLargestGrid.z},
      {MaxSharedMemoryPerBlock, kUsualSharedLimit.count()},
      {TotalConstantMemory, (64_KiB).count()},
      {WarpSize, isa::kWarpSize},
      {MaxPitch, kLargestGrid.x},
      {MaxRegistersPerBlock, sm.registers},
      {ClockRate, kilohertz(device.clock)},
      {TextureAlignment, AllocationMap::kAlignment.count()},
      {GpuOverlap, 1},
      {MultiProcessorCount, device.sms},
      {CanMapHostMemory, 1},
      {SurfaceAlignment, AllocationMap::kAlignment.count()},
      {ConcurrentKernels, 1},
      {PciBusId, pci_bus_of(gpu)},
      {PciDomainId, launcher::kPciDomain},
      {MemoryClockRate, kilohertz(device.pins.clock)},
      {GlobalMemoryBusWidth, device.pins.bus_width},
      {L2CacheSize, device.l2.count()},
      {MaxThreadsPerMultiProcessor, std::uint64_t{sm.warps} * isa::kWarpSize},
      {AsyncEngineCount, device.copy_engines},
      {UnifiedAddressing, 1},
      {TexturePitchAlignment, texture_limit::kPitchStep},
      {ComputeCapabilityMajor, device.architecture / 10},
      {ComputeCapabilityMinor, device.architecture % 10},
      {StreamPrioritiesSupported, 1},
      {GlobalL1CacheSupported, 1},
      {LocalL1CacheSupported, 1},
      {MaxSharedMemoryPerMultiprocessor, sm.shared.count()},
      {MaxRegistersPerMultiprocessor, sm.registers},
      {ManagedMemory, 1},
      {SingleToDoublePrecisionPerfRatio, device.architecture % 10 == 0 ? 2U : 64U},
      {ConcurrentManagedAccess, 1},
      {CanUseHostPointerForRegisteredMem, 1},
      {CooperativeLaunch, 1},
      {ClusterLaunch, device.architecture >= 90 ? 1U : 0U},
      {MaxSharedMemoryPerBlockOptin, shared_per_block(device).count()},
      {HostRegisterSupported, 1},
      {MaxBlocksPerMultiprocessor, sm.blocks},
      {MaxPersistingL2CacheSize, (l2_way_of(device) * 10).count()},
      {MaxAccessPolicyWindowSize, kLargestAccessWindow.count()},
      {ReservedSharedMemoryPerBlock, device.limits.shared_reserved.count()},
      {MemoryPoolsSupported, 1},
      {VirtualMemorySupported, 1},
      {SharesByFileDescriptor, 1},
      {IpcEventSupported, 1},
      {MulticastSupported, system.has_multicast ? 1U : 0U},
  };
  const auto found = values.find(attribute);
  return found == values.end() ? 0 : found->second;
}

std::string pci_address_of(GpuId gpu) {
  return fmt::format("{:04X}:{:02X}:00.0", launcher::kPciDomain, pci_bus_of(gpu));
}

std::optional<GpuId> gpu_at(std::string_view pci_address, unsigned gpu_count) {
  std::vector<std::uint64_t> numbers;
  for (const std::string_view part : split(pci_address.substr(0, pci_address.find('.')), ':')) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), numbers.emplace_back(), 16);
    require(error == std::errc{} && end == part.end());
  }
  if (numbers.size() == 2) {
    numbers.insert(numbers.begin(), launcher::kPciDomain);
  }
  require(numbers.size() == 3);
  for (unsigned index = 0; index < gpu_count; ++index) {
    if (numbers == std::vector<std::uint64_t>{launcher::kPciDomain, pci_bus_of(GpuId{index}), 0}) {
      return GpuId{index};
    }
  }
  return std::nullopt;
}

// A digest, so that a few digits tell the GPUs apart.
std::vector<std::byte> uuid_of(GpuId gpu) {
  const std::string name = fmt::format("weftsim gpu {}", index_of(gpu));
  return from_hex(digest_of(std::as_bytes(std::span{name})).substr(0, 32));
}

}  // namespace weft::cuda
