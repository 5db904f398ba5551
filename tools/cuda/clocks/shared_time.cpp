#include "tools/cuda/clocks/shared_time.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "tools/cuda/clocks/c_library.h"
#include "tools/cuda/launcher/exchange_names.h"

namespace weft::cuda::clocks {
namespace {

constexpr unsigned kHoldBits = 8;
constexpr std::int64_t kHolds = (1 << kHoldBits) - 1;

static_assert(sizeof(SharedTime) <= launcher::kTimeFileBytes);

void* map_time_file() {
  const char* const exchange = std::getenv(launcher::kExchangeVariable);
  const int folder = exchange != nullptr ? ::open(exchange, O_PATH | O_CLOEXEC) : -1;
  const int file = ::openat(folder, launcher::kTimeFile, O_RDWR | O_CLOEXEC);
  // Not by the C library: UCX yields while it rewrites `mmap`, which then spins until that is done.
  const auto pages = ::syscall(SYS_mmap, nullptr, launcher::kTimeFileBytes, PROT_READ | PROT_WRITE,
                               MAP_SHARED, file, 0);
  ::close(file);
  ::close(folder);
  return std::bit_cast<void*>(pages);
}

}  // namespace

SharedTime* SharedTime::of_run() {
  // Not initialised by the call, since the guard for that waits through a stand-in.
  static constinit std::atomic<void*> pages = nullptr;
  if (pages == nullptr) {
    const int error = errno;
    pages = map_time_file();
    errno = error;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system's macro.
  return pages.load() != MAP_FAILED ? static_cast<SharedTime*>(pages.load()) : nullptr;
}

Duration SharedTime::running() const {
  const std::int64_t word = running_;
  return Duration{word >> kHoldBits} +
         ((word & kHolds) != 0 ? origin_.load() : real_time(CLOCK_MONOTONIC));
}

void SharedTime::hold(pid_t process, bool holds) {
  const auto changes_hands = [&](std::atomic<pid_t>& holder) {
    pid_t before = holds ? 0 : process;
    return holder == before && holder.compare_exchange_strong(before, holds ? process : 0);
  };
  if (std::ranges::none_of(holders_, changes_hands)) {
    return;
  }
  Duration unset{};
  origin_.compare_exchange_strong(unset, real_time(CLOCK_MONOTONIC));
  for (std::int64_t word = running_;;) {
    const bool stops_or_starts = (word & kHolds) == (holds ? 0 : 1);
    const Duration real =
        stops_or_starts ? real_time(CLOCK_MONOTONIC) - origin_.load() : Duration{};
    const std::int64_t change = real.count() * (kHolds + 1) + 1;
    if (running_.compare_exchange_weak(word, holds ? word + change : word - change)) {
      return;
    }
  }
}

void SharedTime::note_calls(bool are_under_way) {
  quiet_since_ = are_under_way ? Duration::max() : real_time(CLOCK_MONOTONIC);
  if (!are_under_way) {
    wake_pollers();
  }
}

unsigned SharedTime::wake_pollers() {
  ++round_;
  return nappers_ != 0 ? static_cast<unsigned>(
                             std::max(::syscall(SYS_futex, &round_, FUTEX_WAKE, INT_MAX), 0L))
                       : 0;
}

Duration SharedTime::silence() const {
  return std::max(real_time(CLOCK_MONOTONIC) - quiet_since_.load(), Duration{});
}

bool SharedTime::poll_in_vain() {
  // What it polls for may also come from outside the run.
  static constexpr timespec kLongestNap{0, 2'000'000};
  const unsigned round = round_;
  if (!has_company_ || quiet_since_.load() != Duration::max()) {
    return false;
  }
  const int error = errno;
  ++nappers_;
  ++naps_;
  ::syscall(SYS_futex, &round_, FUTEX_WAIT, round, &kLongestNap);
  --nappers_;
  errno = error;
  return true;
}

}  // namespace weft::cuda::clocks
