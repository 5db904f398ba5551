#pragma once

#include "tools/cuda/core/memory/allocations.h"

namespace weft::cuda {

/// The addresses that a program reserves, and the blocks that it maps at them.
///
/// A block is a GPU's memory, or a multicast object. Its handle is its address in the machine. It
/// lasts while a handle, a mapping or a multicast object has it. All of these throw CallFailure or
/// OutOfMemory.
class VirtualMemory {
 public:
  /// All sizes and offsets are multiples of it.
  static constexpr Bytes kGranule = 2_MiB;

  struct Block {
    Allocation memory;
    unsigned handle_types;  ///< By which it may be exported.
    unsigned handles = 0;
    unsigned uses = 0;
  };

  VirtualMemory(DriverLink& driver, Allocations& allocations, Streams& streams)
      : driver_(driver), allocations_(allocations), streams_(streams) {}

  Address reserve(Bytes size, Bytes alignment);
  void free_addresses(const Allocation& range);

  Address create(GpuId gpu, Bytes size, unsigned handle_types);
  Address create_multicast(unsigned gpus, Bytes size, unsigned handle_types);
  /// For memory on which the driver has just taken a hold, or a multicast object.
  Address add_handle(const Allocation& memory, unsigned handle_types);
  /// Of the block that is mapped there.
  Address retain(Address pointer);
  void release(Address handle);
  [[nodiscard]] const Block& block(Address handle) const;

  /// No GPU may use it yet.
  void map(const Allocation& range, Address handle, Bytes offset);
  // For these, the range must consist of whole mappings.
  void unmap(const Allocation& range);
  [[nodiscard]] std::vector<MappedRange> mappings_in(const Allocation& range) const;
  void set_users(Address start, GpuSet users);
  [[nodiscard]] const MappedRange& mapping_at(Address pointer) const {
    return mapped_at(pointer).mapping;
  }

  void add_to_multicast(Address multicast, GpuId gpu);
  /// Puts a part of a block behind a multicast object, from `offset` on.
  void bind(Address multicast, Bytes offset, const Allocation& part);
  void unbind(Address multicast, GpuId gpu, Bytes offset, Bytes size);

 private:
  struct Mapped {
    MappedRange mapping;
    Address block;
  };
  struct Binding {
    Address object;
    Allocation range;  ///< In the multicast window.
    GpuId gpu;
    Address block;
  };

  [[nodiscard]] const Mapped& mapped_at(Address pointer) const;
  /// The range in the multicast window.
  [[nodiscard]] Allocation part_of(Address multicast, Bytes offset, Bytes size) const;
  void unbind_if(const std::function<bool(const Binding&)>& is_meant);
  /// A binding lasts while any process holds its object.
  void unbind_from_ended_objects();
  void end_use(Address block);
  void free_if_unused(Address block);

  DriverLink& driver_;
  Allocations& allocations_;
  Streams& streams_;
  AllocationMap reserved_{kReservedPointers, kReservedPointersSize};
  std::map<Address, Block> blocks_;
  std::map<Address, Mapped> mapped_;
  std::vector<Binding> bindings_;
};

}  // namespace weft::cuda
