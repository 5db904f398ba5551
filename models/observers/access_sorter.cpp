#include "models/observers/access_sorter.h"

#include <algorithm>

namespace weft {
namespace {

constexpr std::size_t kFewestAccessesToShare = 256;

// Accesses that are equal in this come from one part in one window, and so lie in one tray.
bool comes_before(const AccessSorter::Entry& first, const AccessSorter::Entry& second) {
  if (first.line != second.line || first.time != second.time) {
    return std::pair{first.line, first.time} < std::pair{second.line, second.time};
  }
  const auto source = [](const AccessEvent& event) {
    return std::tuple{event.stage == AccessEvent::Stage::Effect, event.site.gpu, event.site.sm,
                      event.home};
  };
  return source(first.access->event) < source(second.access->event);
}

}  // namespace

void AccessSorter::add(const AccessEvent& event) {
  Tray& tray = trays_of(line_number(event.line) % shares())[WorkerPool::this_thread() % shares()];
  Access& access = tray.accesses.emplace_back();
  access.event = event;
  if (event.data != nullptr) {
    event.bytes.copy(event.data, access.data.data());
  }
  if (event.replaced != nullptr) {
    event.bytes.copy(event.replaced, access.replaced.data());
  }
}

void AccessSorter::hand_on(Time settled, const Take& take) {
  std::size_t count = 0;
  for (const Tray& tray : trays_) {
    count += tray.accesses.size();
  }
  if (count >= kFewestAccessesToShare) {
    workers_.for_each(shares(), [&](std::size_t share, unsigned /*thread*/) {
      hand_on_share(static_cast<unsigned>(share), settled, take);
    });
    return;
  }
  for (unsigned share = 0; share < shares(); ++share) {
    hand_on_share(share, settled, take);
  }
}

void AccessSorter::hand_on_share(unsigned index, Time settled, const Take& take) {
  auto& [kept, kept_longer, sorted] = shares_[index];
  const auto list = [&all = sorted](const std::vector<Access>& accesses) {
    for (const Access& access : accesses) {
      all.push_back({access.event.line, access.event.time, &access});
    }
  };
  list(kept);
  for (const Tray& tray : trays_of(index)) {
    list(tray.accesses);
  }
  std::ranges::stable_sort(sorted, comes_before);
  for (auto next = sorted.begin(); next != sorted.end();) {
    const auto line_end = std::find_if(
        next, sorted.end(), [&](const Entry& other) { return other.line != next->line; });
    while (next != line_end) {
      const Entry entry = *next++;
      entry.time < settled ? take(index, *entry.access, {next, line_end})
                           : kept_longer.push_back(*entry.access);
    }
  }
  sorted.clear();
  kept.clear();
  kept.swap(kept_longer);
  for (Tray& tray : trays_of(index)) {
    tray.accesses.clear();
  }
}

}  // namespace weft
