// How a run's processes find its one machine.
//
// If the program that `weftsim exec` has started is the first to make a call, the machine is in
// that process, and its calls cost least. Otherwise it is in a process of weftsim's, since any
// other may end before the run does.
#pragma once

#include <atomic>
#include <list>
#include <thread>

#include "sim/os/channel.h"
#include "sim/os/child_process.h"

namespace weft::cuda::launcher {

struct Admission {
  bool is_to_hold_machine;
  pid_t program;  ///< The process that `weftsim exec` has started.
  /// For the holder, it brings the others' connections, and ends with the run. For those it leads
  /// to the holder.
  Channel channel;
};

/// Throws InputError.
Admission knock(const Path& exchange);
/// Waits for an answer without blocking, so that the machine does not take the process to be idle.
void stay_awake_for(const Channel& channel);

/// Answers the knocks, in `weftsim exec`.
class Door {
 public:
  /// Throws InputError.
  Door(Path exchange, Path machine_program);
  ~Door() { close(); }
  Door(const Door&) = delete;
  Door& operator=(const Door&) = delete;

  void open(pid_t program);
  /// Returns once weftsim's own processes have written their reports and ended, with what they
  /// used.
  std::vector<rusage> close();

 private:
  void answer_all(pid_t program);
  void answer(Channel visitor, pid_t program);
  void start_machine_for(pid_t visitor);

  Path exchange_;
  Path machine_program_;
  Descriptor listener_;
  // These are the thread's.
  std::optional<Channel> holder_;
  std::vector<Channel> waiting_;
  std::list<ChildProcess> machines_;
  bool awaits_machine_ = false;
  std::vector<rusage> used_;
  std::atomic<bool> is_closing_ = false;
  std::thread thread_;
};

}  // namespace weft::cuda::launcher
