#include "workloads/common/host_buffer.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "sim/core/schema.h"

namespace weft {

void describe_host_memory(Schema& schema, HostMemoryKind& kind) {
  schema.choice("host_memory", kind,
                {{"pinned", HostMemoryKind::Pinned}, {"pageable", HostMemoryKind::Pageable}},
                "Where the host keeps input and output");
}

void HostBuffer::allocate(Runtime& runtime, HostMemoryKind kind, Bytes size) {
  if (kind == HostMemoryKind::Pinned) {
    bytes_ = runtime.allocate_pinned(size);
  } else {
    allocate_pageable(size);
  }
}

void HostBuffer::allocate_pageable(Bytes size) {
  pageable_.resize(size.count());
  bytes_ = pageable_;
}

void require_host_memory(Bytes size) {
  const Bytes installed = Bytes{static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))} *
                          static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES));
  if (size > installed) {
    throw OutOfMemory(
        fmt::format("the data needs {}, but this computer has {}", brief(size), brief(installed)));
  }
}

void fill_seeded(std::span<std::byte> bytes, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(&bytes[at], &word, std::min(sizeof(word), bytes.size() - at));
  }
}

}  // namespace weft
