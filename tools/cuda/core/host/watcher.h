#pragma once

#include <sys/types.h>

#include <functional>

namespace weft::cuda {

/// Starts the stand-in's own thread, which lives as long as the process, and returns its id.
///
/// It calls `tick` about a hundred times a second, or at once again if that returns true. When a
/// signal is about to end the program, it calls `before_death` first. Signals that the program
/// handles or ignores are left alone.
pid_t start_watcher(std::function<bool()> tick, std::function<void()> before_death);

/// Brings the next `tick` forward.
void wake_watcher();

/// If such a signal has come, this does not return.
void await_pending_signal();

}  // namespace weft::cuda
