#pragma once

#include "tools/cuda/core/link/driver_link.h"
#include "tools/cuda/core/memory/pool.h"

namespace weft::cuda {

/// What a card would have set aside for one GPU's graphs, which share memory unless they can run at
/// once. It is only an account, for `cudaDeviceGetGraphMemAttribute`.
class Footprint {
 public:
  /// What outlives a launch, by its address and its size.
  using Lasting = std::vector<Allocation>;

  explicit Footprint(const DriverLink& driver) : driver_(&driver) {}

  /// For a launch that ends there, and needs `size` in all.
  void reserve(QueuePosition end, Bytes size, const Lasting& lasting);
  /// A lasting allocation is free from there on.
  void release(Address start, QueuePosition end);
  /// Gives back what nothing uses.
  void trim();

  // A card tells both, but they only differ in when their highest was reset.
  Level used;
  Level reserved;

 private:
  struct Granule {
    QueuePosition last_use;
    std::vector<Address> holders{};
  };

  void note_size();

  const DriverLink* driver_;
  std::vector<Granule> granules_;
};

}  // namespace weft::cuda
