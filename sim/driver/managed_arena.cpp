#include "sim/driver/managed_arena.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace weft {
namespace {

/// Under a limit on the address space, the two views take half of what is left.
Bytes arena_size_in(pid_t process) {
  rlimit limit{};
  ::prlimit(process, RLIMIT_AS, nullptr, &limit);
  std::uint64_t pages_in_use = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> pages_in_use;
  const std::uint64_t in_use = pages_in_use * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  const Bytes left{limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, in_use)};
  const std::uint64_t blocks = left.count() / 4 / kPageBlock.count();
  return std::min(kManagedSize, kPageBlock * std::max<std::uint64_t>(blocks, 2));
}

}  // namespace

ManagedArena::ManagedArena(pid_t program)
    : size_(std::min(arena_size_in(program), arena_size_in(::getpid()))),
      // One block more than is used, so that the program's view can start on a block's boundary.
      file_(memory_file(size_ + kPageBlock)),
      for_program_(
          MappedPages::shareable(size_ + kPageBlock, kManagedPointers.host_pointer(), file_)),
      for_machine_(for_program_.second_view()),
      start_(round_up(mapping().start.value(), kPageBlock.count())),
      allocations_(start_, size_) {}

call::FreeManaged ManagedArena::free(const Allocation& allocation) {
  allocations_.free(allocation.start);
  const Allocation pages = unused_pages_of(allocation, kGpuPage);
  ::madvise(pages.start.host_pointer(), pages.size.count(), MADV_REMOVE);
  return {name_of(allocation), name_of(unused_pages_of(allocation, kHostPage))};
}

Allocation ManagedArena::unused_pages_of(const Allocation& range, Bytes page) const {
  const Allocation wide = range.widened_to(page);
  const auto before = allocations_.nearest(range.start);
  const auto after = allocations_.following(range.start);
  const Address first = wide.start + (before && before->end() > wide.start ? page : 0_B);
  const Address end = wide.start + (wide.size - (after && after->start < wide.end() ? page : 0_B));
  return {first, std::max(first, end) - first};
}

}  // namespace weft
