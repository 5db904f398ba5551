#pragma once

#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <set>

#include "sim/runtime/host_threads.h"

namespace weft::cuda {

/// Thrown in a wait whose process has died.
struct ProcessGone {};

/// The lock on the machine, and the order in which threads get it.
///
/// Those of one process get it in the order in which they asked, so that one that polls cannot
/// starve the others. Several processes are put in the order of simulated time by one rule: a call
/// starts, and time passes, only when each of them is in a call or waits for something else. Ties
/// go to the older process.
class Turns {
 public:
  enum class Purpose : std::uint8_t {
    Call,
    Query,  ///< It changes nothing that another process could tell, so it has no place in the
            ///< order.
    Watch   ///< Nor has this, and it never goes ahead of an earlier call.
  };

  struct Taker {
    Purpose purpose = Purpose::Watch;
    pid_t process = ::getpid();
    std::function<void()> on_block{};  ///< Called as its first wait or sleep begins.
    const std::atomic<bool>* is_gone = nullptr;
  };

  /// The processes that share the machine, or may come to. Only the thread with the turn asks it.
  class Company {
   public:
    virtual ~Company() = default;

    [[nodiscard]] virtual Time now() const = 0;
    /// Whether none is on its way to a call, besides those that are in one. `is_first_look` is
    /// false if nothing has happened since the last.
    virtual bool has_settled(const std::set<pid_t>& in_calls, bool is_first_look) = 0;
    /// When the first of the others will wake from a sleep.
    [[nodiscard]] virtual Time next_waking(const std::set<pid_t>& in_calls) const = 0;
    /// `is_unforeseen` if the machine had run on without it.
    virtual void note_call(pid_t process, bool is_unforeseen) = 0;
  };

  /// Without one, nobody may pause.
  void keep(Company& company) { company_ = &company; }

  void take(Taker taker);
  void lock() { take({}); }
  void unlock();
  /// The holder is about to let its process go on, which may wake others before the turn ends.
  void note_reply();

  /// As HostThreads::give_way.
  Time give_way(const Pause& pause);
  /// Makes every thread that has given way throw this, once it has its turn again.
  void fail_waits(std::exception_ptr failure) { failure_ = std::move(failure); }
  /// Whether any thread has a call to start, or is in one and not blocked.
  [[nodiscard]] bool has_caller();

 private:
  struct Ticket {
    Taker taker;
    bool is_unforeseen = false;
    const Pause* pause = nullptr;
    bool is_chosen = false;  ///< Otherwise a holder has yet to see whose turn it is.
    std::condition_variable has_turn{};
  };
  using Lock = std::unique_lock<std::mutex>;

  void await_turn(Ticket& own, Lock& lock);
  Ticket& choose(Ticket& own, Lock& lock);
  bool is_settled(Lock& lock);
  Ticket* first_due();
  /// Of those that have not started, and may.
  Ticket* first_for(Purpose purpose);
  [[nodiscard]] std::set<pid_t> processes_in_calls() const;
  void note_change();

  std::mutex mutex_;
  std::list<Ticket> tickets_;  ///< In the order of their coming.
  Ticket* holder_ = nullptr;
  Company* company_ = nullptr;
  std::uint64_t changes_ = 0;
  std::optional<std::uint64_t> looked_at_;
  bool is_settled_ = false;
  std::exception_ptr failure_;  ///< It belongs to whoever has the turn.
};

}  // namespace weft::cuda
