#include "tools/cuda/core/calls/devices.h"

#include "sim/core/text.h"
#include "tools/cuda/core/base/gpu_contexts.h"

namespace weft::cuda {
namespace {

std::size_t& setting_for(Context& cuda, GpuId gpu, Limit limit) {
  auto& limits = cuda.settings(gpu).limits;
  require(index_of(limit) < limits.size());
  require(limit != Limit::SyncDepth || cuda.system().device(gpu).architecture < 90,
          Status::UnsupportedLimit);
  return limits.at(index_of(limit));
}

/// It cannot change once a kernel has used the heap.
void set_heap_size(Context& cuda, GpuId gpu, std::size_t size) {
  if (cuda.driver().heap_of(gpu)) {
    cuda.streams().synchronize(gpu);
    const auto heap = cuda.driver().heap_of(gpu);
    require(!heap || heap->requests == 0);
    cuda.driver().free_heap(gpu);
  }
  const Bytes wanted = std::max(4_MiB, std::min(Bytes{size}, cuda.system().device(gpu).memory));
  setting_for(cuda, gpu, Limit::Heap) = round_up(wanted.count(), (64_KiB).count());
}

void set_persisting_size(Context& cuda, GpuId gpu, std::size_t size) {
  require(size <= attribute_of(cuda.system(), gpu, Attribute::MaxPersistingL2CacheSize));
  cuda.settings(gpu).persisting_ways =
      static_cast<unsigned>(divide_up(size, l2_way_of(cuda.system().device(gpu)).count()));
  cuda.reporter().note_hint("cudaDeviceSetLimit");
}

void make_current(GpuId gpu) {
  this_thread().gpu = gpu;
  this_thread().has_chosen_gpu = true;
}

}  // namespace

void choose_gpu(Context& cuda, int ordinal) {
  require(!cuda.settings(cuda.gpu(ordinal)).is_lost, Status::DevicesUnavailable);
  use_primary_context(cuda.gpu(ordinal));
}

void prefer_gpus(Context& cuda, const int* ordinals, unsigned count) {
  require(std::cmp_less_equal(count, cuda.visible().count()) &&
          (ordinals != nullptr || count == 0));
  for (const int ordinal : std::span{ordinals, count}) {
    static_cast<void>(cuda.gpu(ordinal));
  }
  if (count != 0 && !this_thread().has_chosen_gpu && !this_thread().number) {
    make_current(cuda.gpu(*ordinals));
  }
}

// A system's GPUs are all alike, so none matches better than the first.
int best_match(Context& cuda) { return cuda.visible().ordinal_of(cuda.gpu(0)); }

int ordinal_at(Context& cuda, std::string_view pci_address) {
  const auto wanted = gpu_at(pci_address, cuda.system().gpu_count());
  int ordinal = 0;
  while (cuda.gpu(ordinal) != wanted) {
    ++ordinal;
  }
  return ordinal;
}

int attribute_of(Context& cuda, GpuId gpu, Attribute attribute) {
  require(attribute >= Attribute::MaxThreadsPerBlock && attribute < Attribute::End);
  return static_cast<int>(attribute_of(cuda.system(), gpu, attribute));
}

unsigned flags_of(Context& cuda, GpuId gpu) {
  constexpr unsigned kMapHostFlag = 0x08;
  return cuda.settings(gpu).flags | kMapHostFlag;
}

void set_flags(Context& cuda, GpuId gpu, unsigned flags) {
  constexpr unsigned kScheduleFlags = 0x07;
  constexpr unsigned kDeviceFlags = 0x1f | 0x80;
  require((flags & ~kDeviceFlags) == 0 && std::popcount(flags & kScheduleFlags) <= 1);
  cuda.settings(gpu).flags = flags;
}

std::size_t limit_of(Context& cuda, GpuId gpu, Limit limit) {
  return limit == Limit::PersistingL2
             ? (l2_way_of(cuda.system().device(gpu)) * cuda.settings(gpu).persisting_ways).count()
             : setting_for(cuda, gpu, limit);
}

void set_limit(Context& cuda, GpuId gpu, Limit limit, std::size_t value) {
  constexpr std::size_t kLargestStack = (512_KiB).count();
  constexpr std::size_t kLargestFetch = 128;
  if (limit == Limit::Heap || limit == Limit::PersistingL2) {
    (limit == Limit::Heap ? set_heap_size : set_persisting_size)(cuda, gpu, value);
    return;
  }
  std::size_t& setting = setting_for(cuda, gpu, limit);
  if (limit == Limit::Stack) {
    require(value <= kLargestStack);
    cuda.streams().synchronize(gpu);
    setting = round_up<std::size_t>(value, 16);
  } else {
    require(limit != Limit::FetchGranularity || value <= kLargestFetch);
    setting = value;
    cuda.reporter().note_hint("cudaDeviceSetLimit");
  }
}

void set_cache_preference(Context& cuda, GpuId gpu, CachePreference preference) {
  require(preference <= CachePreference::Equal);
  cuda.settings(gpu).cache_preference = preference;
}

}  // namespace weft::cuda
