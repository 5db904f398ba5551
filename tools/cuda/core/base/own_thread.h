#pragma once

#include <sys/types.h>

#include <functional>

namespace weft::cuda {

/// Starts a thread of the simulator's in the program's process, and returns its id. It takes none
/// of the program's signals, and sees the real clocks.
pid_t start_own_thread(std::function<void()> work);

}  // namespace weft::cuda
