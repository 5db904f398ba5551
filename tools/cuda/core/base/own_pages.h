#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "sim/memory/allocation_map.h"

namespace weft::cuda {

/// Whether this process has pages at all of these addresses.
inline bool is_mapped(const Allocation& range) {
  const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  const std::uint64_t before = range.start.value() % page;
  return ::msync(range.start.host_pointer() - before, before + range.size.count(), MS_ASYNC) == 0;
}

}  // namespace weft::cuda
