// The layout of `cudaDeviceProp`. CUDA 13 took some fields out of CUDA 12's.
#include "tools/cuda/libcudart/device_properties.h"

#include <cstring>

#include "tools/cuda/core/devices/device_attributes.h"
#include "tools/cuda/core/devices/texture_attributes.h"
#include "tools/cuda/libcudart/cuda_version.h"

namespace weft::cuda::libcudart {
namespace {

/// Fills a structure field by field, over zeros.
class PropertyWriter {
 public:
  PropertyWriter(const SystemInfo& system, GpuId gpu, bool is_cuda12, std::byte* start)
      : system_(system), gpu_(gpu), is_cuda12_(is_cuda12), start_(start) {
    std::memset(start, 0, is_cuda12 ? 1032 : 1008);
  }

  void text(std::string_view text, std::size_t room) {
    std::memcpy(start_ + offset_, text.data(), std::min(text.size(), room - 1));
    offset_ += room;
  }
  template <class T>
  void value(T value) {
    offset_ = round_up(offset_, sizeof(T));
    std::memcpy(start_ + offset_, &value, sizeof(T));
    offset_ += sizeof(T);
  }
  void sizes(auto... attributes) { (value(attribute_of(system_, gpu_, attributes)), ...); }
  void ints(auto... attributes) {
    (value(static_cast<int>(attribute_of(system_, gpu_, attributes))), ...);
  }
  void zero_ints(std::size_t count) { offset_ += count * sizeof(int); }
  /// Without an attribute it is 0.
  void int_of_cuda12(Attribute attribute = Attribute::End) {
    if (is_cuda12_) {
      ints(attribute);
    }
  }

 private:
  const SystemInfo& system_;
  GpuId gpu_;
  bool is_cuda12_;
  std::byte* start_;
  std::size_t offset_ = 0;
};

}  // namespace

void write_properties(const SystemInfo& system, GpuId gpu, void* properties) {
  using enum Attribute;
  PropertyWriter put(system, gpu, cuda_version() == 12, static_cast<std::byte*>(properties));
  put.text(system.device(gpu).name, 256);
  for (const std::byte part : uuid_of(gpu)) {
    put.value(part);
  }
  put.zero_ints(3);  // luid and its mask
  put.value(system.device(gpu).memory.count());
  put.sizes(MaxSharedMemoryPerBlock);
  put.ints(MaxRegistersPerBlock, WarpSize);
  put.sizes(MaxPitch);
  put.ints(MaxThreadsPerBlock, MaxBlockDimX, MaxBlockDimY, MaxBlockDimZ, MaxGridDimX, MaxGridDimY,
           MaxGridDimZ);
  put.int_of_cuda12(ClockRate);
  put.sizes(TotalConstantMemory);
  put.ints(ComputeCapabilityMajor, ComputeCapabilityMinor);
  put.sizes(TextureAlignment, TexturePitchAlignment);
  put.int_of_cuda12(GpuOverlap);
  put.ints(MultiProcessorCount);
  put.int_of_cuda12();  // kernelExecTimeoutEnabled
  put.zero_ints(1);     // integrated
  put.ints(CanMapHostMemory);
  put.int_of_cuda12();  // computeMode
  for (const auto& [number, limit] : texture_limit::kAttributes) {
    number == texture_limit::kLinearWidthAttribute ? put.int_of_cuda12(Attribute{number})
                                                   : put.ints(Attribute{number});
  }
  put.sizes(SurfaceAlignment);
  put.ints(ConcurrentKernels);
  put.zero_ints(1);  // ECCEnabled
  put.ints(PciBusId);
  put.zero_ints(1);  // pciDeviceID
  put.ints(PciDomainId);
  put.zero_ints(1);  // tccDriver
  put.ints(AsyncEngineCount, UnifiedAddressing);
  put.int_of_cuda12(MemoryClockRate);
  put.ints(GlobalMemoryBusWidth, L2CacheSize);
  put.ints(MaxPersistingL2CacheSize);
  put.ints(MaxThreadsPerMultiProcessor, StreamPrioritiesSupported, GlobalL1CacheSupported,
           LocalL1CacheSupported);
  put.sizes(MaxSharedMemoryPerMultiprocessor);
  put.ints(MaxRegistersPerMultiprocessor, ManagedMemory);
  put.zero_ints(3);  // isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported
  put.int_of_cuda12(SingleToDoublePrecisionPerfRatio);
  put.zero_ints(1);  // pageableMemoryAccess
  put.ints(ConcurrentManagedAccess);
  put.zero_ints(1);  // computePreemptionSupported
  put.ints(CanUseHostPointerForRegisteredMem, CooperativeLaunch);
  put.int_of_cuda12();  // cooperativeMultiDeviceLaunch
  put.sizes(MaxSharedMemoryPerBlockOptin);
  put.zero_ints(2);  // pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost
  put.ints(MaxBlocksPerMultiprocessor);
  put.ints(MaxAccessPolicyWindowSize);
  put.sizes(ReservedSharedMemoryPerBlock);
  put.ints(HostRegisterSupported);
  put.zero_ints(3);  // Sparse arrays, read-only registration, timeline semaphores.
  put.ints(MemoryPoolsSupported);
  put.zero_ints(6);  // GPUDirect RDMA, pools' handles, deferred arrays, events between processes.
  put.ints(ClusterLaunch);
}

}  // namespace weft::cuda::libcudart
