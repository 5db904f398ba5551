#include "models/gpu/dispatch/store_log.h"

#include <algorithm>

#include "sim/memory/host_bytes.h"

namespace weft {

void StoreLog::note(const isa::MemoryAccess& store) {
  OfThread& own = threads_[WorkerPool::this_thread() % threads_.size()];
  std::vector<std::byte>& bytes = own.bytes;
  const std::size_t first = own.runs.size();
  std::uint64_t follower = 0;
  isa::for_each_lane(store.lanes, [&](unsigned lane) {
    const std::uint64_t address = store.addresses[lane];
    if (is_multicast(Address{address})) {
      memory_.multicast().for_each_target(Address{address}, [&](Address target) {
        own.runs.push_back({0, Address::of(memory_.at(target)), store.bytes, 0});
      });
    } else if (std::exchange(follower, address + store.bytes) == address &&
               address % kLineBytes != 0) {
      own.runs.back().size += store.bytes;
    } else {
      own.runs.push_back({0, Address::of(memory_.at(Address{address})), store.bytes, 0});
    }
  });
  const auto added = std::span{own.runs}.subspan(first);
  for (Run& run : added) {
    run.kept_at = bytes.size();
    bytes.resize(run.kept_at + run.size);
    read_from_host(run.place, std::span{bytes}.last(run.size));
  }
  // Numbered after the reading, so of stores that race, the first has seen the original bytes.
  const std::uint64_t number = stores_++;
  for (Run& run : added) {
    run.store = number;
  }
}

Bytes StoreLog::size() const {
  Bytes total;
  for (const OfThread& thread : threads_) {
    total += Bytes{thread.runs.size() * sizeof(Run) + thread.bytes.size()};
  }
  return total;
}

void StoreLog::undo() {
  std::vector<std::pair<const Run*, const OfThread*>> all;
  for (const OfThread& thread : threads_) {
    for (const Run& run : thread.runs) {
      all.emplace_back(&run, &thread);
    }
  }
  std::ranges::sort(all, std::greater{}, [](const auto& entry) { return entry.first->store; });
  for (const auto& [run, thread] : all) {
    write_to_host(run->place, std::span{thread->bytes}.subspan(run->kept_at, run->size));
  }
}

}  // namespace weft
