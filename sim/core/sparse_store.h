#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/core/address.h"
#include "sim/core/mapped_pages.h"

namespace weft {

/// The bytes of one GPU's memory. They start as zero, and cost host memory only once written.
class SparseStore {
 public:
  /// The byte at `address`. Those that follow it are contiguous to the end of its 2 MiB page.
  std::byte* at(Address address) {
    const std::uint64_t offset = offset_in_window(address).count();
    const std::size_t page = offset / kPageBytes;
    if (page >= pages_.size() || pages_[page] == nullptr) [[unlikely]] {
      map(page);
    }
    return pages_[page] + offset % kPageBytes;
  }

  void read(Address address, std::span<std::byte> bytes);
  void write(Address address, std::span<const std::byte> bytes);
  void clear(Address address, Bytes size);

  /// Puts these bytes, which must outlive the store, behind the addresses of managed memory.
  void share_managed(std::span<std::byte> bytes) { managed_ = bytes; }

 private:
  static constexpr std::size_t kPageBytes = (2_MiB).count();

  void map(std::size_t page);
  /// As much of `size` bytes from `address` as lies in one page.
  std::span<std::byte> run_at(Address address, std::size_t size);

  std::vector<std::byte*> pages_;
  std::vector<MappedPages> own_pages_;
  std::span<std::byte> managed_;
};

}  // namespace weft
