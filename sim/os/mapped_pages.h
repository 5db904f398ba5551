#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "sim/core/units.h"
#include "sim/os/descriptor.h"

namespace weft {

/// Whole pages of this process. They start as zero, and cost nothing until they are written.
class MappedPages {
 public:
  // All of these throw std::bad_alloc. The pages lie at `wish`, if those addresses are free.
  explicit MappedPages(Bytes size, void* wish = nullptr);
  /// Pages that can have a `second_view`: the start of a `memory_file`, or else new ones.
  static MappedPages shareable(Bytes size, void* wish, const Descriptor& file);
  /// The same bytes at other addresses.
  [[nodiscard]] MappedPages second_view() const;

  [[nodiscard]] std::span<std::byte> bytes() const {
    return {pages_.get(), pages_.get_deleter().size};
  }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* pages) const;
  };

  MappedPages(void* mapped, Bytes size);

  std::unique_ptr<std::byte, Unmap> pages_;
};

/// Zeros that other processes can map too. It is not open if `ulimit -f` forbids so large a file.
Descriptor memory_file(Bytes size);

constexpr Bytes kHugePage = 2_MiB;

/// For bytes that will all be written: asks the system to fault them in by the huge page.
void prefer_huge_pages(std::span<std::byte> bytes);

/// The same for the heap's next 64 MiB, where the models' state will lie. It changes settings of
/// malloc, so it is for a program's `main` and not for a library.
void prefer_huge_heap();

}  // namespace weft
