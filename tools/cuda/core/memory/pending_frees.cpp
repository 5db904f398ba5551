#include "tools/cuda/core/memory/pending_frees.h"

#include <algorithm>

namespace weft::cuda {

void PendingFrees::add(const Allocation& memory, Stream& stream) {
  stream.frees_before[stream.queue] = ++last_number_;
  by_queue_[stream.queue].push_back({memory, {driver_.end_of(stream.queue)}, last_number_});
}

void PendingFrees::add(const Allocation& memory, std::vector<QueuePosition> ends) {
  by_queue_[std::nullopt].push_back({memory, std::move(ends)});
}

std::optional<Allocation> PendingFrees::take(Bytes size, const Stream& stream) {
  for (const auto& [queue, last] : stream.frees_before) {
    std::list<Free>& frees = by_queue_[queue];
    for (auto free = frees.begin(); free != frees.end() && free->number <= last; ++free) {
      const Allocation memory = free->memory;
      if (allocated_on(memory.start) == stream.gpu && size <= memory.size &&
          memory.size <= size * 2) {
        frees.erase(free);
        return memory;
      }
    }
  }
  return std::nullopt;
}

void PendingFrees::release_what_is_due() {
  const auto is_reached = [&](QueuePosition end) { return machine_.has_reached(end); };
  for (auto& [queue, frees] : by_queue_) {
    while (!frees.empty() && std::ranges::all_of(frees.front().ends, is_reached)) {
      const Allocation memory = frees.front().memory;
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
  for (const Free& free : taken) {
    for (const QueuePosition end : free.ends) {
      driver_.synchronize(end);
    }
    driver_.release({free.memory, MemoryKind::Device});
  }
  return !taken.empty();
}

}  // namespace weft::cuda
