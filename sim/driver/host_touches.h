#pragma once

#include <map>
#include <vector>

#include "sim/os/mapped_pages.h"
#include "sim/runtime/host_program.h"

namespace weft {

/// A change in what the host has of some managed pages, each a `kGpuPage`.
struct HostPagesNote {
  Allocation pages;              ///< As kernels name them.
  std::optional<HostCopy> copy;  ///< None if they have just been allocated, in whole or in part.
};

/// Finds the managed pages that this process has touched.
///
/// A page is dropped from its page table, which keeps the contents, and Linux is asked later
/// whether it is back. Unlike a protection fault, that works in system calls too. A write is told
/// from a read by a digest of the page, so one that changes nothing counts as a read.
class HostTouches {
 public:
  /// To whole pages of `kGpuPage`.
  struct Touch {
    enum class Kind : std::uint8_t { Read, Write, Unknown };
    Allocation range;  ///< As kernels name it.
    Kind kind;
  };

  /// The arena as the program finds it, and the same bytes at other addresses.
  HostTouches(const Allocation& arena, std::span<const std::byte> second_view);

  /// Says which of the program's next touches `take` is to report.
  void watch(const HostPagesNote& note);
  /// Those pages are then watched no more.
  std::vector<Touch> take();
  /// This thread has run only the simulator since it called that, so its page faults were no
  /// touches.
  void excuse_own_faults();
  /// Has the next `take` search after all, since a call may have put its result in such a page.
  void withdraw_excuses();

 private:
  /// Counts in `kGpuPage` from the start.
  using Page = std::uint32_t;
  struct Watch {
    HostCopy copy = HostCopy::Gone;
    std::size_t digest = 0;  ///< While no GPU can write to it.
  };

  [[nodiscard]] std::byte* bytes_of(Page page) const {
    return (arena_.start + kGpuPage * page).host_pointer();
  }
  [[nodiscard]] std::size_t digest_of(Page page) const;
  /// For a watched page that is back. None for a read of the host's own copy.
  std::optional<Touch::Kind> kind_of_touch(Page page, const Watch& watch);
  [[nodiscard]] std::vector<bool> touched_among(Page first, Page end) const;

  Allocation arena_;
  std::span<const std::byte> second_view_;
  Descriptor page_table_;
  std::map<Page, Watch> watched_;
  std::int64_t faults_ = 0;
  bool has_excused_ = false;
  std::pair<pid_t, std::int64_t> own_faults_;  ///< Of the thread that has last called `take`.
};

}  // namespace weft
