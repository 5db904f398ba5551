// The context's start, and the way of every call through it.
#include "tools/cuda/core/context/context.h"

#include <unistd.h>

#include <cfenv>
#include <cstdio>

#include "tools/cuda/core/base/gpu_contexts.h"
#include "tools/cuda/core/base/pending_marks.h"
#include "tools/cuda/core/host/watcher.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/trace_formats.h"

namespace weft::cuda {
namespace {

std::atomic<Context*> started_context = nullptr;
pid_t starting_process = 0;

std::unique_ptr<trace::Recording> recording_for(const launcher::Request& request) {
  const auto path = request.options.find("record-trace");
  return path == request.options.end() ? nullptr : trace::start_recording(path->second.back());
}

Arguments arguments_of(const launcher::Request& request) { return {{}, request.options}; }

BackendKind backend_of(const launcher::Request& request) {
  return backend_named(arguments_of(request).value("backend").value_or("sim"));
}

MachineOptions options_for(const launcher::Request& request, HostThreads& threads, Observer& calls,
                           trace::Recording* recording,
                           std::function<void(const Progress&)> on_progress) {
  MachineOptions options = machine_options(arguments_of(request));
  options.threads = &threads;
  options.observers.push_back(&calls);
  options.on_progress = std::move(on_progress);
  if (recording != nullptr && options.region) {
    recording->keep_to(*options.region);
  }
  return options;
}

/// To the program, a copy of pageable memory is over when its call returns.
bool needs_waiting_for(const Command& command) {
  const auto* copy = std::get_if<CopyCommand>(&command);
  return (copy != nullptr && !copy->pageable) || std::holds_alternative<LaunchCommand>(command) ||
         std::holds_alternative<CallbackCommand>(command);
}

/// The executor computes with the processor's own floats, which the program may have set to round
/// differently or, as -ffast-math does, to flush denormals.
class StandardFloats {
 public:
  StandardFloats() {
    std::fegetenv(&programs_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloats() { std::fesetenv(&programs_); }
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;

 private:
  std::fenv_t programs_{};
};

[[gnu::destructor]] void at_program_end() { Context::finish(); }

}  // namespace

Context::Context(const Path& exchange)
    : request_(launcher::read_request(exchange)),
      experiment_(request_.all_settings()),
      recording_(recording_for(request_)),
      clock_(driver_, sleep_budget_, backend_of(request_) == BackendKind::Sim),
      options_(options_for(request_, threads_, calls_, recording_.get(),
                           [this](const Progress& now) {
                             warp_instructions_ = now.warp_instructions;
                             if (request_.wants_progress) {
                               reporter_.note_progress(now);
                             }
                           })),
      machine_(make_machine(backend_of(request_), experiment_.system(), options_)),
      driver_(*machine_, library_),
      streams_(driver_, *machine_),
      events_(driver_, *machine_, streams_),
      allocations_(driver_, *machine_, streams_),
      copies_(driver_, streams_),
      modules_(driver_, library_, streams_),
      graphs_{{driver_, *machine_, streams_, allocations_}},
      reporter_(exchange, driver_, *options_.workers),
      settings_(driver_.gpu_count()) {
  if (!request_.simulates_host_clock) {
    clocks::switch_off();
  }
  threads_.adopt(*options_.workers);
  driver_.allow_overcommit();
  driver_.run_callbacks_with([this](CallbackId function) { return callbacks_.run(function); });
  driver_.print_to([this](std::string_view text) { printed_ += has_exited_ ? "" : text; });
  for (unsigned from = 0; from < driver_.gpu_count(); ++from) {
    for (unsigned to = 0; to < driver_.gpu_count(); ++to) {
      driver_.enable_peer(GpuId{from}, GpuId{to}, from == to);
    }
  }
  driver_.begin_run();
  reporter_.write(false);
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
      const std::scoped_lock turn(made->threads_);
      made->threads_.others().leave_out(start_watcher([made] { return made->tick(); },
                                                      [made] {
                                                        made->threads_.turns().lock();
                                                        made->write_last_report();
                                                      }));
      clocks::tell_of_sleeps(*made);
      return made;
    } catch (const std::exception& error) {
      complain(error.what());
      ::_exit(static_cast<int>(ExitStatus::BadInput));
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
    });
  }
  if (status != Status::Success && status != Status::NotReady) {
    thread.last_error = status;
  }
  return status;
}

Status Context::take_part(const std::function<void()>& work) {
  ++calls_in_progress_;
  spins_.reset();
  const Status status = guarded([&] {
    if (threads_.shares_memory() && reporter_.is_repeatable() && pending_.may_watch_host() &&
        threads_.has_rival()) {
      reporter_.note_unrepeatable("a kernel could read memory that another thread could write");
    }
    clock_.catch_up();
    work();
  });
  last_call_end_ = machine_->now();
  clock_.follow(last_call_end_);
  quiet_since_ = clocks::now();
  last_call_ = WallClock::now();
  threads_.note_call();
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

void Context::observe(const CallEvent& event) {
  const Call& call = event.call;
  has_unreported_work_ = true;
  if (const auto* submit = std::get_if<call::Submit>(&call)) {
    if (event.launch != nullptr) {
      pending_.add(driver_.end_of(submit->queue), event.launch->grid->shared_kernel());
    }
    if (needs_waiting_for(submit->command) ||
        (submit->role != GraphRole::None && std::holds_alternative<CopyCommand>(submit->command))) {
      work_ends_[submit->queue] = driver_.end_of(submit->queue);
    }
  } else if (std::holds_alternative<call::MapHost>(call) ||
             std::holds_alternative<call::MapManaged>(call)) {
    threads_.note_shared_memory();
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
  } catch (const KernelFault& fault) {
    return on_fault(fault);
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
    const std::scoped_lock turn(context->threads_);
    context->complete_work();
    context->write_last_report();
  }
}

}  // namespace weft::cuda
