// Standing in for a function of the C library, and reaching the real one.
#pragma once

#include <dlfcn.h>
#include <sys/time.h>

#include <algorithm>
#include <atomic>
#include <ctime>

#include "tools/cuda/clocks/program_clock.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Starts a definition that the linker knows by the C library's name. C++ knows it by another, so
/// that it need not match each version of the library's headers.
#define WEFT_STAND_IN(Result, name, ...)                                             \
  [[gnu::visibility("default")]] Result stand_in_##name(__VA_ARGS__) __asm__(#name); \
  Result stand_in_##name(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

/// The function that a stand-in has replaced.
#define WEFT_REAL(name) replaced_by<stand_in_##name>(#name)

namespace weft::cuda::clocks {

/// Old C libraries answer `dlsym` with a function's first version, though programs use the later.
inline void* next_definition(const char* name, const char* later_version) {
  void* const found = ::dlsym(RTLD_NEXT, name);
  void* const later = later_version != nullptr ? ::dlvsym(RTLD_NEXT, name, later_version) : nullptr;
  return later != nullptr && found == ::dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5") ? later : found;
}

template <auto StandIn>
auto replaced_by(const char* name, const char* later_version = nullptr) {
  // Not initialised by the call, since the guard for that waits through a stand-in.
  static constinit std::atomic<void*> definition = nullptr;
  if (definition == nullptr) {
    definition = next_definition(name, later_version);
  }
  return reinterpret_cast<decltype(StandIn)>(definition.load());
}

/// Zero for a clock that cannot be read.
Duration real_time(clockid_t clock);

inline bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_sec >= 0 && time->tv_nsec >= 0 &&
         time->tv_nsec < std::nano::den;
}

/// Programs say "never" with the largest number that they know. A century and more is as good.
inline Duration duration_of(const timespec& time) {
  constexpr std::time_t kNever = std::time_t{1} << 32;
  return std::chrono::seconds{std::min(time.tv_sec, kNever)} + Duration{time.tv_nsec};
}

inline Duration duration_of(const timeval& time) {
  return duration_of(timespec{time.tv_sec, 0}) + std::chrono::microseconds{time.tv_usec};
}

inline timespec to_timespec(Duration time) {
  return {time.count() / std::nano::den, time.count() % std::nano::den};
}

inline timeval to_timeval(Duration time) {
  return {time.count() / std::nano::den, time.count() % std::nano::den / 1000};
}

}  // namespace weft::cuda::clocks
