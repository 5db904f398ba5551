#pragma once

#include <map>
#include <optional>

#include "sim/core/address.h"

namespace weft {

struct Allocation {
  Address start;
  Bytes size;

  [[nodiscard]] bool holds(Address address, Bytes length) const {
    return address >= start && length <= size && address - start <= size - length;
  }
};

/// What is allocated in one GPU's memory. Addresses depend only on the order of the calls.
class AllocationMap {
 public:
  AllocationMap(GpuId gpu, Bytes capacity) : start_(window_of(gpu)), capacity_(capacity) {}

  /// None if it does not fit.
  std::optional<Address> allocate(Bytes size);

  /// The allocation that starts at or last before the address.
  [[nodiscard]] std::optional<Allocation> nearest(Address address) const;
  [[nodiscard]] bool holds(Address address, Bytes length) const;
  [[nodiscard]] Bytes used() const { return used_; }
  [[nodiscard]] Bytes capacity() const { return capacity_; }

 private:
  Address start_;
  Bytes capacity_;
  Bytes used_;
  std::map<Address, Bytes> allocations_;
};

}  // namespace weft
