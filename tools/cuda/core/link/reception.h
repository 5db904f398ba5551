#pragma once

#include "tools/cuda/core/link/guest.h"

namespace weft::cuda {

/// Takes in the other processes that `weftsim exec` sends to this one's machine, with a thread for
/// each of their channels. It lives as long as the process.
class Reception {
 public:
  /// `door` is the holder's channel of an Admission.
  Reception(HeldMachine& held, Turns& turns, Guest::Stop stop, Channel door);

  /// For a process that has no program of its own. Returns when the run is over, or when all guests
  /// have left the machine faulted or busy.
  void await_end();
  /// With the turn, as the run ends.
  void report_those_left();

 private:
  void welcome(Channel channel);
  Guest* admit(Channel questions, const Descriptor& memory);
  Guest* find(pid_t process);
  /// With the turn.
  void retire_the_ended();

  HeldMachine& held_;
  Turns& turns_;
  Guest::Stop stop_;
  Channel door_;
  std::mutex guests_mutex_;
  std::list<Guest> guests_;
  std::list<Guest*> present_;
};

}  // namespace weft::cuda
