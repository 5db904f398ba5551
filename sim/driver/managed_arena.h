#pragma once

#include "sim/os/mapped_pages.h"
#include "sim/runtime/call.h"

namespace weft {

/// The bytes of managed memory, mapped twice: for the host program, and for the machine. They never
/// move; only the timing model says where a page is.
class ManagedArena {
 public:
  /// It has room for `kManagedSize`, unless `ulimit -v` leaves too little. Throws std::bad_alloc.
  explicit ManagedArena(pid_t program);

  /// Where the program has all the pages of `file`, which start a little before the arena.
  [[nodiscard]] Allocation mapping() const {
    return {Address::of(for_program_.bytes().data()), Bytes{for_program_.bytes().size()}};
  }
  [[nodiscard]] const Descriptor& file() const { return file_; }
  [[nodiscard]] std::span<std::byte> machines_bytes() const {
    return for_machine_.bytes().subspan((start_ - mapping().start).count(), size_.count());
  }
  /// As the program finds it.
  [[nodiscard]] Allocation extent() const { return {start_, size_}; }
  [[nodiscard]] const AllocationMap& allocations() const { return allocations_; }
  [[nodiscard]] bool spans(Address address) const { return address - start_ < size_; }
  /// What kernels call the bytes that the program has there.
  [[nodiscard]] Allocation name_of(const Allocation& range) const {
    return {kManagedMemory + (range.start - start_), range.size};
  }

  std::optional<Address> allocate(Bytes size) {
    return allocations_.allocate(size, size >= kGpuPage ? kPageBlock : AllocationMap::kAlignment);
  }
  call::FreeManaged free(const Allocation& allocation);
  /// Those of its pages, of that size, in which no allocation has a part.
  [[nodiscard]] Allocation unused_pages_of(const Allocation& range, Bytes page) const;

 private:
  Bytes size_;
  Descriptor file_;
  MappedPages for_program_;
  MappedPages for_machine_;
  Address start_;
  AllocationMap allocations_;
};

}  // namespace weft
