#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sim/core/address.h"

namespace weft {

/// The bytes of one GPU's memory. They start as zero, and cost host memory only once written.
class SparseStore {
 public:
  /// The byte at `address`. Those that follow it are contiguous to the end of its 2 MiB page.
  std::byte* at(Address address) {
    const std::uint64_t offset = offset_in_window(address).count();
    const std::size_t page = offset / kPageBytes;
    if (page >= pages_.size() || !pages_[page]) [[unlikely]] {
      map(page);
    }
    return pages_[page].get() + offset % kPageBytes;
  }

  void read(Address address, std::span<std::byte> bytes);
  void write(Address address, std::span<const std::byte> bytes);

 private:
  static constexpr std::size_t kPageBytes = (2_MiB).count();

  struct Unmap {
    void operator()(std::byte* page) const;
  };

  void map(std::size_t page);
  /// As much of `size` bytes from `address` as lies in one page.
  std::span<std::byte> run_at(Address address, std::size_t size);

  std::vector<std::unique_ptr<std::byte, Unmap>> pages_;
};

}  // namespace weft
