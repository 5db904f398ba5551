#include "sim/driver/pinned_pool.h"

#include <algorithm>

namespace weft {
namespace {

/// Before a page's first buffer, where a card has its driver's memory.
constexpr Bytes kPinnedLead = 4_KiB;

}  // namespace

std::span<std::byte> PinnedPool::allocate(Bytes size) {
  for (; !open_.empty(); open_.pop_back()) {
    if (const auto start = pages_.at(open_.back()).buffers.allocate(size)) {
      std::fill_n(start->host_pointer(), size.count(), std::byte{});
      return {start->host_pointer(), size.count()};
    }
  }
  MappedPages pages = map(kPinnedLead + kPage);
  const Address start = Address::of(pages.bytes().data());
  pages_.emplace(start, Page{std::move(pages), {start + kPinnedLead, kPage}});
  open_.push_back(start);
  return allocate(size);
}

MappedPages PinnedPool::map(Bytes size) {
  const Address wish = kPinnedPointers + Bytes{mapped_.count() % kPinnedPointersSize.count()};
  mapped_ += Bytes{round_up(size.count(), kPage.count())} + kPage;
  if (process_ == nullptr) {
    return MappedPages(size, wish.host_pointer());
  }
  const Descriptor file = memory_file(size);
  MappedPages pages = MappedPages::shareable(size, wish.host_pointer(), file);
  process_->share({Address::of(pages.bytes().data()), size}, file);
  return pages;
}

void PinnedPool::free(Address start) {
  auto& [page_start, page] = *std::prev(pages_.upper_bound(start));
  page.buffers.free(start);
  if (open_.empty() || open_.back() != page_start) {
    open_.push_back(page_start);
  }
}

std::optional<Allocation> PinnedPool::page_at(Address address) const {
  const auto after = pages_.upper_bound(address);
  if (after == pages_.begin()) {
    return std::nullopt;
  }
  const Allocation page{std::prev(after)->first, kPinnedLead + kPage};
  return page.holds(address, 1_B) ? std::optional{page} : std::nullopt;
}

}  // namespace weft
