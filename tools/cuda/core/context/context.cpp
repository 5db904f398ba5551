// The context's start, and the way of every call through it.
#include "tools/cuda/core/context/context.h"

#include <unistd.h>

#include <cstdio>

#include "tools/cuda/core/base/gpu_contexts.h"
#include "tools/cuda/core/base/standard_floats.h"
#include "tools/cuda/core/host/watcher.h"
#include "tools/cuda/core/link/pending_marks.h"
#include "tools/cuda/launcher/door.h"

namespace weft::cuda {
namespace {

std::atomic<Context*> started_context = nullptr;
pid_t starting_process = 0;

[[gnu::destructor]] void at_program_end() { Context::finish(); }

}  // namespace

Context::Context(const Path& exchange)
    : request_(launcher::read_request(exchange)),
      experiment_(request_.all_settings()),
      reporter_(exchange),
      connection_(connect(exchange)),
      driver_(held_ != nullptr ? held_->machine().info() : experiment_.system().info(),
              {[this](CallbackId function) { return callbacks_.run(function); },
               [this](bool knows_children) {
                 return threads_.has_rival(driver_.shares_memory(), knows_children);
               },
               [this](std::string_view text) { printed_ += has_exited_ ? "" : text; }},
              held_, connection_.line.get()),
      clock_(driver_, has_timing(request_)),
      streams_(driver_),
      events_(driver_, streams_),
      allocations_(driver_, streams_),
      copies_(driver_, streams_),
      modules_(driver_, streams_),
      graphs_{{driver_, streams_, allocations_},
              UserObjects(std::bind_front(&Callbacks::run_at_once, &callbacks_))},
      settings_(driver_.gpu_count()) {}

Context::Connection Context::connect(const Path& exchange) {
  if (!request_.simulates_host_clock) {
    clocks::switch_off();
  }
  // A holder may end just as this process is sent to it.
  constexpr unsigned kMostTries = 3;
  for (unsigned tries = 0; tries < kMostTries; ++tries) {
    auto [is_to_hold_machine, program, channel] = launcher::knock(exchange);
    if (is_to_hold_machine) {
      return {std::make_unique<HeldMachine>(request_, experiment_, threads_.turns(), reporter_,
                                            program),
              std::move(channel), nullptr, program == ::getpid()};
    }
    if (auto line = HolderLine::open(exchange, std::move(channel), threads_.turns())) {
      return {.line = std::move(line)};
    }
  }
  throw InputError("the run's machine takes no more processes");
}

void Context::start() {
  if (held_ != nullptr) {
    ProgramThreads::adopt(held_->workers());
    if (connection_.has_program) {
      driver_.join();
    }
    reception_.emplace(
        *held_, threads_.turns(),
        [this](const std::exception_ptr& error) {
          guarded([&] { std::rethrow_exception(error); });
        },
        std::move(connection_.door.value()));
    write_report(false);
  } else {
    driver_.refresh();
  }
  start_watcher([this] { return tick(); },
                [this] {
                  threads_.turns().lock();
                  write_last_report();
                });
  clocks::tell_of_sleeps(*this);
}

Context& Context::of_process() {
  static Context* const context = [] {
    try {
      const char* exchange = std::getenv(launcher::kExchangeVariable);
      if (exchange == nullptr) {
        throw InputError("this stand-in for CUDA works only under 'weftsim exec'");
      }
      const StandardFloats floats;
      auto* made = new Context(exchange);
      starting_process = ::getpid();
      started_context = made;
      const std::scoped_lock turn(made->threads_.turns());
      made->start();
      return made;
    } catch (const std::exception& error) {
      complain(error.what());
      ::_exit(static_cast<int>(ExitStatus::BadInput));
    } catch (const RunStopped& stopped) {
      ::_exit(static_cast<int>(stopped.status));
    }
  }();
  return *context;
}

bool Context::has_started() { return started_context != nullptr; }

Status Context::call(const Body& body) { return enter(body, true); }

Status Context::ask(const Body& body) { return enter(body, false); }

Status Context::refuse(const std::string& what) {
  return ask([&](Context& context) { context.unsupported(what); });
}

Status Context::enter(const Body& body, bool needs_gpu) {
  clocks::SimulatorWork work;
  ThreadState& thread = this_thread();
  Context& context = of_process();
  // As in CUDA, neither a callback nor the child of a fork may use the GPUs.
  if (thread.is_in_callback || ::getpid() != starting_process) {
    return thread.last_error =
               thread.is_in_callback ? Status::NotPermitted : Status::InitializationError;
  }
  context.spins_.settle();
  std::optional<HeldMachine::CallUnderWay> under_way;
  if (context.held_ != nullptr) {
    under_way.emplace(*context.held_);
  }
  const std::scoped_lock turn(context.threads_);
  const DeviceSettings& settings = context.settings(thread.gpu);
  if (settings.has_spinning_waits()) {
    work.spin();
  }
  Status status = Status::Success;
  if (!needs_gpu) {
    status = context.guarded([&] { body(context); });
  } else if (context.sticky_ != Status::Success) {
    status = settings.is_lost ? Status::DevicesUnavailable : context.sticky_;
  } else {
    status = context.take_part([&] {
      context.end_abandoned_sleep(thread);
      context.switch_to(thread);
      settle_context(thread);
      context.driver_.settle_host_touches();
      pass_on_marks(context.driver_);
      body(context);
      context.driver_.excuse_page_faults();
    });
  }
  if (status != Status::Success && status != Status::NotReady) {
    thread.last_error = status;
  }
  if (context.sticky_ == Status::Success && context.driver_.has_pending_work()) {
    work.leave_work();
  }
  // It may leave by `_exit`, and no other process has its findings.
  if (context.held_ == nullptr && context.reporter_.has_news()) {
    context.guarded([&] { context.write_report(false); });
  }
  return status;
}

Status Context::take_part(const std::function<void()>& work) {
  ++calls_in_progress_;
  spins_.reset();
  const Status status = guarded([&] {
    if (reporter_.is_repeatable() && driver_.is_watched() && threads_.has_rival(true)) {
      reporter_.note_unrepeatable("a kernel could read memory that another thread could write");
    }
    clock_.catch_up();
    work();
  });
  last_call_end_ = driver_.now();
  driver_.show_time();
  has_unreported_work_ = true;
  quiet_since_ = clocks::now();
  last_call_ = WallClock::now();
  note_pending_work();
  --calls_in_progress_;
  return status;
}

void Context::switch_to(ThreadState& thread) {
  visible_.settle(thread);
  if (!thread.number) {
    thread.number = callers_++;
    if (callers_ == 2) {
      reporter_.note_unrepeatable("several of the program's threads made calls");
    }
  }
  if (callers_ > 1) {
    driver_.perform(call::SwitchThread{*thread.number});
  }
}

Status Context::guarded(const std::function<void()>& work) {
  const StandardFloats floats;
  try {
    work();
    return Status::Success;
  } catch (const CallFailure& failure) {
    return failure.status();
  } catch (const OutOfMemory&) {
    return Status::MemoryAllocation;
  } catch (const MachineHalted& halted) {
    return on_halt(halted);
  } catch (const RunStopped& stopped) {
    flush_printing();
    static_cast<void>(std::fflush(stdout));
    ::_exit(static_cast<int>(stopped.status));
  } catch (const Deadlock& deadlock) {
    stop_program(deadlock.status(), {"deadlock", deadlock.what()});
  } catch (const LimitError& limit) {
    stop_program(limit.status(), {"stopped", limit.what()});
  } catch (const Error& error) {
    stop_program(error.status(), {"error", error.what()});
  } catch (const std::bad_alloc&) {
    stop_program(ExitStatus::LimitReached, {"error", "this computer has run out of memory"});
  } catch (const std::exception& error) {
    stop_program(kInternalError, {"error", std::string{"internal error: "} + error.what()});
  }
}

void Context::unsupported(const std::string& what) {
  const Finding finding{"unsupported", what + " is not supported, and has failed"};
  if (reporter_.add(finding)) {
    complain(finding.message);
  }
  throw CallFailure(Status::NotSupported);
}

GpuId Context::gpu(int ordinal) const { return visible_.gpu(ordinal); }

void Context::reset(GpuId gpu) {
  streams_.synchronize(gpu);
  flush_printing();
  streams_.destroy_all(gpu);
  events_.destroy_all(gpu);
  textures_.destroy_all(gpu);
  arrays_.forget_all(gpu);
  allocations_.free_all(gpu);
  modules_.unload(gpu);
  for (unsigned index = 0; index < driver_.gpu_count(); ++index) {
    driver_.enable_peer(gpu, GpuId{index}, GpuId{index} == gpu);
    driver_.enable_peer(GpuId{index}, gpu, GpuId{index} == gpu);
  }
  settings(gpu) = {};
  GpuContexts::of_process().primary(gpu).end();
}

void Context::flush_printing() {
  if (!printed_.empty()) {
    static_cast<void>(std::fwrite(printed_.data(), 1, printed_.size(), stdout));
    printed_.clear();
  }
}

void Context::add_callback(StreamId queue, std::function<void()> function) {
  driver_.submit(queue, callbacks_.add({std::move(function)}));
}

void Context::finish() {
  if (Context* context = started_context;
      context != nullptr && ::getpid() == starting_process && !this_thread().is_in_callback) {
    await_pending_signal();
    const clocks::SimulatorWork work;
    // Nobody is left to wait for, if this process only holds the machine.
    Turns& turns = context->threads_.turns();
    turns.take({context->connection_.has_program ? Turns::Purpose::Call : Turns::Purpose::Query});
    const std::scoped_lock turn(std::adopt_lock, turns);
    context->complete_work();
    context->write_last_report();
  }
}

void Context::serve_others() {
  Context& context = []() -> Context& {
    const clocks::SimulatorWork work;
    return of_process();
  }();
  const clocks::RealClocks real;
  context.reception_->await_end();
}

}  // namespace weft::cuda
