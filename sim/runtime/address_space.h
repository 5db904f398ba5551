#pragma once

#include <deque>
#include <map>
#include <memory>

#include "sim/core/host_mappings.h"
#include "sim/isa/memory_view.h"
#include "sim/runtime/system_info.h"

namespace weft {

/// Everything that a host program has allocated, on the GPUs and as pinned memory.
class AddressSpace {
 public:
  /// `system` must outlive it.
  explicit AddressSpace(const SystemInfo& system);
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  ~AddressSpace() = default;

  // Both throw OutOfMemory.
  Address allocate(GpuId gpu, Bytes size);
  std::span<std::byte> allocate_pinned(Bytes size);

  /// Whether the bytes lie within one allocation. Pageable memory is none.
  [[nodiscard]] bool holds(Address address, Bytes size) const;

  [[nodiscard]] const isa::MemoryView& view_from(GpuId gpu) const { return views_[index_of(gpu)]; }

 private:
  class View final : public isa::MemoryView {
   public:
    View(const AddressSpace& space, GpuId gpu) : space_(space), gpu_(gpu) {}
    [[nodiscard]] GpuId gpu() const override { return gpu_; }
    [[nodiscard]] std::optional<isa::Region> nearest(Address address) const override;

   private:
    const AddressSpace& space_;
    GpuId gpu_;
  };

  struct Unmap {
    std::size_t size;
    void operator()(std::byte* pages) const;
  };

  struct PinnedBuffer {
    std::unique_ptr<std::byte, Unmap> pages;
    isa::Region region;
  };

  void reserve_host_memory(Bytes size);

  const SystemInfo& system_;
  std::vector<AllocationMap> memories_;
  std::map<Address, PinnedBuffer> pinned_;
  HostMappings mappings_;
  std::deque<View> views_;
  Bytes host_memory_used_;
};

}  // namespace weft
