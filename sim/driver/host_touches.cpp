#include "sim/driver/host_touches.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>

namespace weft {
namespace {

std::uint32_t page_at(Bytes offset) {
  return static_cast<std::uint32_t>(offset.count() / kGpuPage.count());
}

std::int64_t page_faults(int whose) {
  rusage usage{};
  ::getrusage(whose, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

}  // namespace

HostTouches::HostTouches(const Allocation& arena, std::span<const std::byte> second_view)
    : arena_(arena),
      second_view_(second_view),
      page_table_(::open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)) {
  // Linux maps the neighbours of a page that is read, but only within the same 64 KiB.
  ::madvise(arena.start.host_pointer(), arena.size.count(), MADV_NOHUGEPAGE);
}

void HostTouches::watch(const HostPagesNote& note) {
  const Page first = page_at(note.pages.start - kManagedMemory);
  const Page end = page_at(std::min(note.pages.end() - kManagedMemory, arena_.size));
  for (Page page = first; page < end; ++page) {
    if (!note.copy) {
      watched_.try_emplace(page);
    } else if (note.copy == HostCopy::Own) {
      watched_.erase(page);
    } else {
      ::madvise(bytes_of(page), kGpuPage.count(), MADV_DONTNEED);
      watched_[page] = {*note.copy, note.copy == HostCopy::Gone ? 0 : digest_of(page)};
    }
  }
}

std::vector<HostTouches::Touch> HostTouches::take() {
  constexpr Page kPagesAtOnce = 256;
  std::vector<Touch> runs;
  // A touch is a page fault, so without a new one there is no need to search.
  own_faults_ = {::gettid(), page_faults(RUSAGE_THREAD)};
  if (const std::int64_t faults = page_faults(RUSAGE_SELF);
      std::exchange(faults_, faults) == faults) {
    return runs;
  }
  for (auto next = watched_.begin(); next != watched_.end();) {
    const Page first = next->first;
    const Page end = std::min(first + kPagesAtOnce, watched_.rbegin()->first + 1);
    const std::vector<bool> touched = touched_among(first, end);
    while (next != watched_.end() && next->first < end) {
      const auto& [page, watch] = *next;
      const auto kind = touched[page - first] ? kind_of_touch(page, watch) : std::nullopt;
      if (!kind) {
        ++next;
        continue;
      }
      const Address name = kManagedMemory + kGpuPage * page;
      if (runs.empty() || runs.back().range.end() != name || runs.back().kind != *kind) {
        runs.push_back({{name, {}}, *kind});
      }
      runs.back().range.size += kGpuPage;
      next = watched_.erase(next);
    }
  }
  return runs;
}

void HostTouches::excuse_own_faults() {
  if (const auto [thread, before] = std::exchange(own_faults_, {}); thread == ::gettid()) {
    const std::int64_t own = page_faults(RUSAGE_THREAD) - before;
    faults_ += own;
    has_excused_ |= own != 0;
  }
}

void HostTouches::withdraw_excuses() {
  faults_ = std::exchange(has_excused_, false) ? -1 : faults_;
}

std::size_t HostTouches::digest_of(Page page) const {
  const auto bytes = second_view_.subspan((kGpuPage * page).count(), kGpuPage.count());
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::optional<HostTouches::Touch::Kind> HostTouches::kind_of_touch(Page page, const Watch& watch) {
  if (watch.copy == HostCopy::Gone) {
    return Touch::Kind::Unknown;
  }
  // First, so that a write by another thread shows either in the digest or as the next touch.
  ::madvise(bytes_of(page), kGpuPage.count(), MADV_DONTNEED);
  if (digest_of(page) != watch.digest) {
    return Touch::Kind::Write;
  }
  return watch.copy == HostCopy::ReadOnly ? std::nullopt : std::optional{Touch::Kind::Read};
}

// Where the page table cannot be read, no page seems touched.
std::vector<bool> HostTouches::touched_among(Page first, Page end) const {
  constexpr unsigned kPresentBit = 63;
  const auto system_page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t parts = kGpuPage.count() / system_page;
  std::vector<std::uint64_t> entries((end - first) * parts);
  const std::size_t first_entry = Address::of(bytes_of(first)).value() / system_page;
  const auto bytes = ::pread(page_table_.number(), entries.data(), std::span{entries}.size_bytes(),
                             static_cast<off_t>(first_entry * sizeof(entries[0])));
  std::vector<bool> touched(end - first);
  for (std::size_t i = 0; bytes > 0 && i < entries.size(); ++i) {
    touched[i / parts] = touched[i / parts] || entries[i] >> kPresentBit != 0;
  }
  return touched;
}

}  // namespace weft
