#pragma once

#include <list>

#include "models/base/track.h"
#include "models/critical_path/host_path.h"
#include "models/host/graph_costs.h"
#include "models/host/host_memory.h"
#include "models/queue/command_queues.h"

namespace weft {

/// The threads that run the host program, and the driver under them.
///
/// The program runs outside SystemC and costs no time. Each of its API calls runs the simulation
/// for as long as that call takes. A thread's clock may lag behind the others' calls, so that calls
/// overlap, but never behind a wait: after one, the threads may have met.
class Host final : public Component {
 public:
  struct Params {
    Time launch_call = 3500_ns;
    Time copy_call = 2500_ns;
    Time event_call = 1_us;
    Time other_call = 300_ns;
    Time submit_latency = 2_us;
    Time wake_latency = 2_us;
    Bandwidth pageable_up = 10_GBps;
    Bandwidth pageable_down = 12_GBps;
    Bytes inline_copy = 64_KiB;
    GraphCosts graphs;
    HostMemory::Params memory;

    void describe(Schema& schema);
  };

  struct Use {
    Time in_calls;  ///< Without waits.
    Time in_own_work;
  };

  Host(const ModuleName& name, const Params& params, const MachineOptions& options,
       AddressSpace& memory, const Home::Surroundings& home, PathFinder& path);

  sc_core::sc_port<QueueAccess> queues{"queues"};
  HostMemory& memory() { return memory_; }
  [[nodiscard]] const HostMemory& memory() const { return memory_; }
  /// The processor's own copies, into and out of staging buffers.
  CopyRunner& pageable_up() { return pageable_up_; }
  CopyRunner& pageable_down() { return pageable_down_; }

  /// Throws whatever the model throws, and LimitError at the time limit.
  /// `attached` has all but the command of what the call submits.
  void perform(const Call& call, Submission attached);
  /// Somebody else has let time pass, in which the host program has made no call.
  void note_time_passed() { last_wait_end_ = now(); }

  /// What the host is blocked on, if anything.
  [[nodiscard]] std::optional<QueuePosition> awaited() const;
  /// Whether time passes only because threads wait or sleep. A sleep does not count in a replay,
  /// which has no threads to say that the sleeper will still answer.
  [[nodiscard]] bool is_blocked() const {
    return call_ends_.empty() &&
           ((runs_for_wait_ && awaited()) || (threads_ != nullptr && !sleep_ends_.empty()));
  }
  /// Sets what to do when the host is blocked and no event is left. It must throw.
  void on_standstill(std::function<void()> give_up) { give_up_ = std::move(give_up); }

  /// Throws LimitError if the limit has passed, or will have within `ahead`.
  void check_time_limit(Time ahead = {}) const;

  /// Now, and why the program has come no further.
  [[nodiscard]] Moment present() const { return path_.at(now()); }
  [[nodiscard]] Time run_start() const { return run_start_; }
  /// Since the run began.
  [[nodiscard]] Use use() const;
  [[nodiscard]] std::string doing() const;

 private:
  class Memcpy final : public CopyRunner {
   public:
    Memcpy(Host& host, Bandwidth rate) : host_(host), rate_(rate) {}
    void run(CopyJob job) override;

   private:
    Host& host_;
    Bandwidth rate_;
  };

  struct Wait {
    QueuePosition position;
    std::optional<Moment> end{};
  };

  void submit(const call::Submit& submit, Submission submission);
  void submit_pageable(StreamId queue, Submission submission);
  QueuePosition enqueue(StreamId queue, const Submission& submission);
  void spend(Time duration, std::string_view what, std::string_view kind = bound::kHostCalls);
  void wait_for(QueuePosition position);
  void ask_after(std::optional<QueuePosition> position);
  void run_a_while(Time limit);
  void sleep(Time duration);
  /// May end early, if the GPUs only wait for the host and its threads say so.
  void sleep_until(Time end);
  /// Lets other threads go first, and returns the time up to which this one is to run the machine.
  Time give_way(const Pause& pause);
  [[nodiscard]] bool is_shared() const {
    return threads_ != nullptr && threads_->has_several_processes();
  }
  /// In the midst of a call: other processes' calls overlap it.
  void run_until(Time end);
  /// Stops early where a wait ends, and soon enough to see whether another thread has a call.
  void run_towards(Time end);
  /// Runs the simulation until then, and brings all threads' clocks along.
  void idle_until(Time end);

  Params params_;
  bool moves_data_;
  Time max_time_;
  Track track_;
  StepLog& steps_;
  HostPath path_;
  HostMemory memory_;
  Memcpy pageable_up_;
  Memcpy pageable_down_;
  Moment memcpy_free_;
  Time run_start_;
  Time deadline_ = Time::never();
  Time busy_;
  Time own_work_;
  // Both are counted when they begin, and reach until then.
  Time busy_until_;
  Time works_until_;
  HostThreads* threads_;
  unsigned thread_ = 0;
  std::map<unsigned, Time> thread_clocks_;
  Time last_wait_end_;
  std::list<std::shared_ptr<Wait>> waits_;
  bool runs_for_wait_ = false;
  std::list<Time> sleep_ends_;
  std::list<Time> call_ends_;  ///< Of those that other processes may overlap.
  std::function<void()> give_up_;
};

}  // namespace weft
