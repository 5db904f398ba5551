// Starting to load bytes that will be needed soon. A simulation's state is far larger than the
// host's caches, and most of its time goes into their misses.
#pragma once

#include <cstddef>

namespace weft {

constexpr std::size_t kHostLineBytes = 64;

/// The address need not be valid.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  // Without this, GCC drops the calls of any function that does nothing but prefetch.
  asm volatile("");
}

/// `start` must be that of a line.
inline void prefetch_bytes(const void* start, std::size_t size) {
  for (std::size_t offset = 0; offset < size; offset += kHostLineBytes) {
    prefetch_line(static_cast<const char*>(start) + offset);
  }
}

template <class T>
void prefetch(const T& object) {
  constexpr std::size_t kBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): any type.
  const auto* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < kBytes; offset += kHostLineBytes) {
    prefetch_line(bytes + offset);
  }
  if constexpr (alignof(T) < kHostLineBytes && kBytes > alignof(T)) {
    prefetch_line(bytes + kBytes - 1);
  }
}

}  // namespace weft
