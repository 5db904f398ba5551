#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/memory/fill_value.h"
#include "sim/os/mapped_pages.h"

namespace weft {

/// The bytes of one GPU's memory. They start as zero, and cost host memory only once written.
/// Several threads may use it at once, for different bytes.
class SparseStore {
 public:
  /// The byte at `address`. Those that follow it are contiguous to the end of its 2 MiB page.
  std::byte* at(Address address) {
    const std::uint64_t offset = offset_in_window(address).count();
    const std::size_t page = offset / kPageBytes;
    std::byte* bytes = entry(page).load(std::memory_order_acquire);
    if (bytes == nullptr) [[unlikely]] {
      bytes = map(page);
    }
    return bytes + offset % kPageBytes;
  }

  void read(Address address, std::span<std::byte> bytes);
  void write(Address address, std::span<const std::byte> bytes);
  void clear(Address address, Bytes size);
  void fill(Address address, Bytes size, FillValue value);

  /// Puts these bytes, which must outlive the store, behind the addresses of managed memory.
  void share_managed(std::span<std::byte> bytes) { managed_ = bytes; }

 private:
  static constexpr std::size_t kPageBytes = (2_MiB).count();

  [[nodiscard]] std::atomic_ref<std::byte*> entry(std::size_t page) const {
    return std::atomic_ref{reinterpret_cast<std::byte**>(table_.bytes().data())[page]};
  }
  std::byte* map(std::size_t page);
  /// As much of `size` bytes from `address` as lies in one page.
  std::span<std::byte> run_at(Address address, std::size_t size);

  /// A pointer for each page of the window. It never moves, and costs only what is used of it.
  MappedPages table_{Bytes{kGpuWindowSize.count() / kPageBytes * sizeof(std::byte*)}};
  std::vector<MappedPages> own_pages_;
  std::span<std::byte> managed_;
};

}  // namespace weft
