#include "tools/cuda/core/machine/sleep_budget.h"

#include <ctime>

namespace weft::cuda {

void SleepBudget::begin_sleep(clocks::Duration length) {
  constexpr std::chrono::milliseconds kLeast{1};
  left_ = std::max<clocks::Duration>(left_ + length, kLeast);
  charged_until_.reset();
}

bool SleepBudget::is_spent(bool shares_memory) {
  constexpr std::chrono::seconds kWithSharedMemory{5};
  // Only a copy could then tell the kernel to stop, so it more likely watches other blocks.
  constexpr std::chrono::seconds kWithout{60};
  const auto launch = pending_.oldest_running_watcher();
  if (!launch) {
    return false;
  }
  if (std::exchange(launch_, launch) != launch) {
    left_ = shares_memory ? kWithSharedMemory : kWithout;
    charged_until_.reset();
  }
  const clocks::Duration now =
      std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>{std::clock()};
  left_ -= now - std::exchange(charged_until_, now).value_or(now);
  if (left_ > clocks::Duration{}) {
    return false;
  }
  reporter_.note_unrepeatable("a sleep was cut short");
  reporter_.add({"approximation",
                 "a kernel that may work until the host stops it ran on through a sleep, and only "
                 "the start of that was simulated; the host's clocks show all of it, but events, "
                 "these results and the kernel's progress do not"});
  return true;
}

}  // namespace weft::cuda
