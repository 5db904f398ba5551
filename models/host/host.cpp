#include "models/host/host.h"

#include <fmt/format.h>

#include "sim/core/overloaded.h"
#include "sim/core/schema.h"
#include "sim/memory/host_bytes.h"

namespace weft {
namespace {

/// How long the simulation runs before it sees whether another thread has a call to make.
constexpr Time kHostSlice = 1_us;

/// An entry that leaves its list even if its thread's process dies in the midst of a pause.
template <class List>
class Listed {
 public:
  Listed(List& list, typename List::value_type value)
      : list_(list), entry_(list.insert(list.end(), std::move(value))) {}
  ~Listed() { list_.erase(entry_); }
  Listed(const Listed&) = delete;
  Listed& operator=(const Listed&) = delete;

 private:
  List& list_;
  typename List::iterator entry_;
};

}  // namespace

void Host::Params::describe(Schema& schema) {
  const Range<Time> time{0_ns, 1000_ms};
  const Range<Bandwidth> rate{1_MBps, 1'000'000_GBps};
  schema.number("launch_call", launch_call, time, "The host's time in a kernel launch");
  schema.number("copy_call", copy_call, time, "The host's time in submitting a copy");
  schema.number("event_call", event_call, time,
                "The host's time in recording or waiting on an event");
  schema.number("other_call", other_call, time, "The host's time in any other call");
  schema.number("submit_latency", submit_latency, time,
                "From the end of a call until its command is in the queue");
  schema.number("wake_latency", wake_latency, time,
                "From the end of a command until a waiting host goes on");
  schema.number("pageable_up", pageable_up, rate, "Copying pageable memory into staging buffers");
  schema.number("pageable_down", pageable_down, rate, "Copying staging buffers to pageable memory");
  schema.number("inline_copy", inline_copy, {0_B, 1_GiB},
                "The largest pageable upload that is staged within its call, without waiting");
  schema.group("graphs", graphs);
  schema.group("memory", memory);
}

Host::Host(const ModuleName& name, const Params& params, const MachineOptions& options,
           AddressSpace& memory, const Home::Surroundings& home, PathFinder& path)
    : Component(name),
      params_(params),
      moves_data_(options.moves_data),
      max_time_(options.max_time),
      track_(home.observers, "host", "API calls"),
      steps_(path.steps()),
      path_(path),
      memory_("memory", params.memory, memory, options.moves_data, home),
      pageable_up_(*this, params.pageable_up),
      pageable_down_(*this, params.pageable_down),
      threads_(options.threads) {}

void Host::perform(const Call& call, Submission attached) {
  std::visit(
      Overloaded{
          [&](const call::Submit& command) { submit(command, std::move(attached)); },
          [](const call::Mark&) {}, [](const call::NameCollective&) {},
          [&](const call::Query& query) { ask_after(query.about); },
          [&](const call::Idle&) {
            is_shared() ? run_until(now() + kHostSlice) : idle_until(now() + kHostSlice);
          },
          [&](const call::SwitchThread& to) {
            thread_ = to.thread;
            thread_clocks_.try_emplace(thread_, now());
          },
          [&](const call::CreateQueue& create) {
            spend(params_.other_call, "create queue");
            queues->create_queue(create.gpu);
          },
          [&](const call::Synchronize& wait) {
            spend(params_.other_call, "synchronize");
            wait_for(wait.until);
          },
          [&](const call::HostWork& work) {
            own_work_ += work.duration;
            works_until_ = now() + work.duration;
            spend(work.duration, "own work", bound::kHostWork);
          },
          [&](const call::Graph& graph) { spend(params_.graphs.of(graph), name_of(graph.step)); },
          [&](const call::Sleep& asleep) { sleep(asleep.duration); },
          [&](const call::BeginRun&) {
            run_start_ = now();
            deadline_ = now() + max_time_;
            busy_ = {};
            own_work_ = {};
          },
          [&](const auto&) { spend(params_.other_call, "other call"); }},
      call);
}

std::optional<QueuePosition> Host::awaited() const {
  const bool all_blocked =
      std::ranges::none_of(waits_, [](auto& wait) { return wait->end.has_value(); });
  return all_blocked && !waits_.empty() ? std::optional{waits_.front()->position} : std::nullopt;
}

Host::Use Host::use() const {
  const auto so_far = [](Time total, Time until) {
    return total - std::max(until - now(), Time{});
  };
  const Time work = so_far(own_work_, works_until_);
  return {so_far(busy_, busy_until_) - work, work};
}

std::string Host::doing() const {
  if (const auto position = awaited()) {
    return fmt::format("waits for command {} of queue {}", position->commands,
                       index_of(position->queue));
  }
  return sleep_ends_.empty() ? "makes calls" : "sleeps";
}

void Host::submit(const call::Submit& submit, Submission submission) {
  submission.command = submit.command;
  submission.role = submit.role;
  if (submit.role == GraphRole::Piece) {
    spend(params_.graphs.piece, name_of(call::Graph::Step::Launch));
  } else if (!submit.is_implied) {
    std::visit(Overloaded{[&](const LaunchCommand&) { spend(params_.launch_call, "launch"); },
                          [&](const CopyCommand& copy) {
                            spend(params_.copy_call, copy.fill ? "memset" : "copy");
                          },
                          [&](const MigrateCommand&) { spend(params_.copy_call, "prefetch"); },
                          [&](const CallbackCommand&) { spend(params_.event_call, "callback"); },
                          [&](const RecordCommand&) { spend(params_.event_call, "record event"); },
                          [&](const WaitCommand&) { spend(params_.event_call, "wait on event"); }},
               submit.command);
  }
  if (const auto* copy = std::get_if<CopyCommand>(&submit.command);
      copy != nullptr && copy->pageable && submit.role == GraphRole::None) {
    submit_pageable(submit.queue, std::move(submission));
  } else {
    enqueue(submit.queue, submission);
  }
}

void Host::submit_pageable(StreamId queue, Submission submission) {
  auto& copy = std::get<CopyCommand>(submission.command);
  if (!is_gpu_address(copy.to) || copy.size > params_.inline_copy) {
    wait_for(enqueue(queue, submission));
    return;
  }
  const auto staged = std::make_shared<std::vector<std::byte>>(copy.size.count());
  if (moves_data_) {
    copy_on_host(Address::of(staged->data()), copy.from, copy.size);
  }
  spend(copy.size / params_.pageable_up, "stage");
  copy.from = Address::of(staged->data());
  copy.pageable = false;
  submission.staged_bytes = staged;
  enqueue(queue, submission);
}

QueuePosition Host::enqueue(StreamId queue, const Submission& submission) {
  return queues->submit(queue, submission,
                        steps_.delay(present(), params_.submit_latency, "submitting commands"));
}

void Host::spend(Time duration, std::string_view what, std::string_view kind) {
  // Even a free call takes a picosecond, so that the first one elaborates the model.
  duration = std::max(duration, 1_ps);
  const Time start = is_shared() ? now() : std::max(thread_clocks_[thread_], last_wait_end_);
  const Time end = thread_clocks_[thread_] = start + duration;
  if (end > now()) {
    // The timeline and the busy time count a moment once, however many threads are in calls.
    if (const Interval alone{std::max(now(), busy_until_), end}; alone.start < end) {
      track_.add(what, alone);
      busy_ += alone.length();
      busy_until_ = end;
    }
    const Moment began = present();
    const Blame blame{kind, std::string(what)};
    if (is_shared()) {
      run_until(end);
      path_.spend(began, end, blame);
    } else {
      path_.spend(began, end, blame);
      Simulation::current().run_for(end - now());
    }
  }
  check_time_limit();
}

void Host::wait_for(QueuePosition position) {
  const auto wait = std::make_shared<Wait>(Wait{position});
  {
    const Listed listed(waits_, wait);
    queues->notify_at(position, [wait](Moment end) {
      wait->end = end;
      Simulation::current().pause();
    });
    const Pause pause{[&] { return wait->end ? Time{} : Time::never(); }, true};
    for (Time limit; (!wait->end || is_shared()) && (limit = give_way(pause)) > now();) {
      run_a_while(limit);
    }
  }
  const Moment resume = steps_.delay(*wait->end, params_.wake_latency, "waking the host");
  if (is_shared()) {
    run_until(resume.time);
  }
  path_.resume(resume);
  if (resume.time > now()) {
    idle_until(resume.time);
  }
}

void Host::ask_after(std::optional<QueuePosition> position) {
  spend(params_.other_call, "query");
  if (!position) {
    return;
  }
  const std::optional<Moment> end = queues->end_at(*position);
  end ? path_.note_poll(*position, *end) : path_.note_vain_poll(*position);
}

void Host::run_a_while(Time limit) {
  runs_for_wait_ = true;
  if (limit == Time::never() && Simulation::next_event() == Time::never()) {
    give_up_();
  }
  run_towards(limit);
  runs_for_wait_ = false;
}

void Host::sleep(Time duration) {
  const Moment start = present();
  const Time began = now();
  sleep_until(began + duration);
  track_.add("sleep", {began, now()});
  path_.spend(start, now(), {bound::kHostWork, "sleep"});
}

void Host::sleep_until(Time end) {
  const Listed listed(sleep_ends_, end);
  const Pause pause{
      [&] { return threads_ != nullptr && threads_->skips_standstill() ? Time{} : end; }, true};
  for (Time limit; (limit = give_way(pause)) > now();) {
    run_towards(limit);
  }
}

Time Host::give_way(const Pause& pause) {
  if (threads_ == nullptr) {
    return pause.end();
  }
  const unsigned thread = thread_;
  const Time limit = threads_->give_way(pause);
  thread_ = thread;
  return limit;
}

void Host::run_until(Time end) {
  const Listed listed(call_ends_, end);
  const Pause pause{[end] { return end; }, false};
  for (Time limit; (limit = give_way(pause)) > now();) {
    run_towards(limit);
  }
}

void Host::run_towards(Time end) {
  const Time last = end <= deadline_ ? end : deadline_ + 1_ps;
  if (const Time next_event = Simulation::next_event(); next_event >= last) {
    idle_until(last);
  } else {
    Simulation::current().run_until_paused(std::min(last, next_event + kHostSlice));
    last_wait_end_ = now();
    check_time_limit();
  }
  if (threads_ != nullptr) {
    threads_->note_time(now());
  }
}

void Host::idle_until(Time end) {
  Simulation::current().run_for(end - now());
  last_wait_end_ = now();
  check_time_limit();
}

void Host::check_time_limit(Time ahead) const {
  if (now() + ahead > deadline_) {
    throw LimitError(fmt::format("the run has not ended after --max-time, {} of simulated time",
                                 brief(max_time_)));
  }
}

// The host is blocked in the call meanwhile, or has yet to wait for its graph. So nobody can see
// the bytes move early.
void Host::Memcpy::run(CopyJob job) {
  if (host_.moves_data_) {
    copy_on_host(job.to, job.from, job.size);
  }
  const Moment start = later_of({now(), job.ready.cause}, host_.memcpy_free_);
  const Interval when{start.time, start.time + job.size / rate_};
  host_.memcpy_free_ = host_.steps_.until(start, when.end, {bound::kHostCalls, "stage"});
  host_.busy_ += when.length();
  host_.track_.add("stage", when);
  job.done(host_.memcpy_free_);
}

}  // namespace weft
