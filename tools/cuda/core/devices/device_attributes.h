// What a program is told about a GPU. Whatever is not simulated is 0.
#pragma once

#include <cstdint>
#include <string>

#include "sim/runtime/system_info.h"

namespace weft::cuda {

/// `cudaDeviceAttr`, as far as its values are not 0, and but for the limits of textures.
enum class Attribute : int {
  MaxThreadsPerBlock = 1,
  MaxBlockDimX = 2,
  MaxBlockDimY = 3,
  MaxBlockDimZ = 4,
  MaxGridDimX = 5,
  MaxGridDimY = 6,
  MaxGridDimZ = 7,
  MaxSharedMemoryPerBlock = 8,
  TotalConstantMemory = 9,
  WarpSize = 10,
  MaxPitch = 11,
  MaxRegistersPerBlock = 12,
  ClockRate = 13,
  TextureAlignment = 14,
  GpuOverlap = 15,
  MultiProcessorCount = 16,
  CanMapHostMemory = 19,
  SurfaceAlignment = 30,
  ConcurrentKernels = 31,
  PciBusId = 33,
  MemoryClockRate = 36,
  GlobalMemoryBusWidth = 37,
  L2CacheSize = 38,
  MaxThreadsPerMultiProcessor = 39,
  AsyncEngineCount = 40,
  UnifiedAddressing = 41,
  PciDomainId = 50,
  TexturePitchAlignment = 51,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  StreamPrioritiesSupported = 78,
  GlobalL1CacheSupported = 79,
  LocalL1CacheSupported = 80,
  MaxSharedMemoryPerMultiprocessor = 81,
  MaxRegistersPerMultiprocessor = 82,
  ManagedMemory = 83,
  SingleToDoublePrecisionPerfRatio = 87,
  ConcurrentManagedAccess = 89,
  CanUseHostPointerForRegisteredMem = 91,
  CooperativeLaunch = 95,
  MaxSharedMemoryPerBlockOptin = 97,
  HostRegisterSupported = 99,
  VirtualMemorySupported = 102,
  SharesByFileDescriptor = 103,
  MaxBlocksPerMultiprocessor = 106,
  MaxPersistingL2CacheSize = 108,
  MaxAccessPolicyWindowSize = 109,
  ReservedSharedMemoryPerBlock = 111,
  MemoryPoolsSupported = 115,
  ClusterLaunch = 120,
  IpcEventSupported = 125,
  MulticastSupported = 132,
  End = 160,
};

constexpr Bytes kLargestAccessWindow = 128_MiB;

/// The step in which a program can set some of the L2 aside.
inline Bytes l2_way_of(const DeviceInfo& device) { return Bytes{device.l2.count() / 16}; }

std::uint64_t attribute_of(const SystemInfo& system, GpuId gpu, Attribute attribute);
inline unsigned pci_bus_of(GpuId gpu) { return index_of(gpu) + 1; }
std::string pci_address_of(GpuId gpu);
/// The GPU at [DOMAIN:]BUS:DEVICE[.FUNCTION]. Throws CallFailure if that is malformed.
std::optional<GpuId> gpu_at(std::string_view pci_address, unsigned gpu_count);
/// 16 bytes, which are the same in every run.
std::vector<std::byte> uuid_of(GpuId gpu);

}  // namespace weft::cuda
