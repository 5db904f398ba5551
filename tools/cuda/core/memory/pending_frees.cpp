#include "tools/cuda/core/memory/pending_frees.h"

#include <algorithm>

namespace weft::cuda {

void PendingFrees::add(const Allocation& memory, Stream& stream, Pools::Shared pool) {
  stream.frees_before[stream.queue] = ++last_number_;
  if (pool) {
    pool->pending += memory.size;
  }
  by_queue_[stream.queue].push_back(
      {memory, {driver_.end_of(stream.queue)}, last_number_, std::move(pool)});
}

void PendingFrees::add(const Allocation& memory, std::vector<QueuePosition> ends) {
  by_queue_[std::nullopt].push_back({memory, std::move(ends)});
}

std::optional<Allocation> PendingFrees::take(Bytes size, const Stream& stream, const Pool& pool) {
  for (const auto& [queue, last] : stream.frees_before) {
    if (queue != stream.queue && !pool.follows_events) {
      continue;
    }
    std::list<Free>& frees = by_queue_[queue];
    for (auto free = frees.begin(); free != frees.end() && free->number <= last; ++free) {
      const Allocation memory = free->memory;
      if (free->pool.get() == &pool && size <= memory.size && memory.size <= size * 2) {
        free->leave_pool();
        frees.erase(free);
        return memory;
      }
    }
  }
  return std::nullopt;
}

Bytes PendingFrees::held_by(const Pool& pool) const {
  Bytes held = pool.pending;
  for (const auto& [queue, frees] : by_queue_) {
    for (auto free = frees.begin(); free != frees.end() && is_due(*free); ++free) {
      held -= free->pool.get() == &pool ? free->memory.size : 0_B;
    }
  }
  return held;
}

bool PendingFrees::is_due(const Free& free) const {
  return std::ranges::all_of(free.ends,
                             [&](QueuePosition end) { return driver_.has_reached(end); });
}

void PendingFrees::release_what_is_due() {
  for (auto& [queue, frees] : by_queue_) {
    while (!frees.empty() && is_due(frees.front())) {
      const Allocation memory = frees.front().memory;
      frees.front().leave_pool();
      frees.pop_front();
      driver_.release({memory, MemoryKind::Device});
    }
  }
}

bool PendingFrees::release_all(GpuId gpu) {
  // They come off the books first, since other threads make calls while this one waits.
  std::vector<Free> taken;
  for (auto& [queue, frees] : by_queue_) {
    const auto is_on_gpu = [&](const Free& free) { return allocated_on(free.memory.start) == gpu; };
    std::ranges::copy_if(frees, std::back_inserter(taken), is_on_gpu);
    frees.remove_if(is_on_gpu);
  }
  std::ranges::for_each(taken, &Free::leave_pool);
  for (const Free& free : taken) {
    for (const QueuePosition end : free.ends) {
      driver_.synchronize(end);
    }
    driver_.release({free.memory, MemoryKind::Device});
  }
  return !taken.empty();
}

}  // namespace weft::cuda
