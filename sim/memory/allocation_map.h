#pragma once

#include <map>
#include <optional>

#include "sim/memory/address.h"

namespace weft {

struct Allocation {
  Address start;
  Bytes size;

  [[nodiscard]] bool holds(Address address, Bytes length) const {
    return address >= start && length <= size && address - start <= size - length;
  }
  [[nodiscard]] Address end() const { return start + size; }
  /// All the pages of that size which have any of its bytes.
  [[nodiscard]] Allocation widened_to(Bytes page) const {
    const Address first = round_down(start, page);
    return {first, Bytes{round_up((end() - first).count(), page.count())}};
  }
};

/// What is allocated in one memory. Addresses depend only on the order of the calls.
class AllocationMap {
 public:
  static constexpr Bytes kAlignment = 512_B;  ///< As cudaMalloc's.

  AllocationMap(Address start, Bytes capacity) : capacity_(capacity), gaps_{{start, capacity}} {}
  AllocationMap(GpuId gpu, Bytes capacity) : AllocationMap(window_of(gpu), capacity) {}

  /// Takes the first gap that is large enough. None if there is none.
  std::optional<Address> allocate(Bytes size, Bytes alignment = kAlignment);
  /// Returns false if no allocation starts there.
  bool free(Address start);

  /// The allocation that starts at or last before the address.
  [[nodiscard]] std::optional<Allocation> nearest(Address address) const;
  /// The first that starts after it.
  [[nodiscard]] std::optional<Allocation> following(Address address) const;
  [[nodiscard]] bool holds(Address address, Bytes length) const;
  [[nodiscard]] Bytes used() const { return used_; }
  [[nodiscard]] Bytes capacity() const { return capacity_; }

 private:
  struct Sizes {
    Bytes asked;
    Bytes taken;
  };

  void add_gap(Address start, Bytes size);

  Bytes capacity_;
  Bytes used_;
  std::map<Address, Sizes> allocations_;
  std::map<Address, Bytes> gaps_;
  /// For a power of two and an alignment: no gap before this has room for that.
  std::map<std::pair<Bytes, Bytes>, Address> first_useful_;
};

}  // namespace weft
