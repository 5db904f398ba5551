// The context's start, and the way of every call through it.
#include "tools/cudart/core/context.h"

#include <unistd.h>

#include <cfenv>
#include <cstdio>
#include <future>

#include "sim/isa/faults.h"
#include "tools/cli/simulation_command.h"
#include "tools/cudart/core/watcher.h"
#include "tools/program/kernel_names.h"

namespace weft::cudart {
namespace {

std::atomic<Context*> started_context = nullptr;
pid_t starting_process = 0;

void complain(const std::string& message) {
  static_cast<void>(std::fputs(("weftsim: " + message + "\n").c_str(), stderr));
}

Settings settings_in(const program::Request& request) {
  Settings settings;
  for (const Setting& setting : request.settings) {
    settings.set(setting);
  }
  return settings;
}

std::unique_ptr<trace::Recording> recording_for(const program::Request& request) {
  const auto path = request.options.find("record-trace");
  return path == request.options.end() ? nullptr : trace::start_recording(path->second.back());
}

MachineOptions options_for(const program::Request& request, HostThreads& threads) {
  MachineOptions options = cli::machine_options({{}, request.options});
  options.threads = &threads;
  return options;
}

std::unique_ptr<Machine> machine_for(const program::Request& request, const System& system,
                                     const MachineOptions& options) {
  const cli::Arguments arguments{{}, request.options};
  return make_machine(backend_named(arguments.value("backend").value_or("sim")), system, options);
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

Status status_of(const KernelFault& fault) {
  using Kind = isa::ThreadFault::Kind;
  const auto* of_thread = dynamic_cast<const isa::ThreadFault*>(&fault);
  switch (of_thread != nullptr ? of_thread->kind() : Kind::Other) {
    case Kind::IllegalAddress: return Status::IllegalAddress;
    case Kind::MisalignedAddress: return Status::MisalignedAddress;
    case Kind::Assertion: return Status::Assert;
    default: return Status::LaunchFailure;
  }
}

}  // namespace

Context::Context(const Path& exchange)
    : request_(program::read_request(exchange)),
      experiment_(settings_in(request_)),
      recording_(recording_for(request_)),
      options_(options_for(request_, turns_)),
      machine_(machine_for(request_, experiment_.system(), options_)),
      driver_(*machine_, library_, [this](Call& call) { observe(call); }),
      streams_(driver_, *machine_),
      events_(driver_, *machine_, streams_),
      allocations_(driver_, *machine_, streams_),
      copies_(driver_, streams_),
      modules_(driver_, library_),
      reporter_(exchange, driver_, *options_.workers),
      settings_(driver_.gpu_count()) {
  driver_.allow_overcommit();
  if (options_.diagnoses) {
    driver_.checks().look_for_races();
  }
  driver_.print_to([this](std::string_view text) { printed_ += text; });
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
      const char* exchange = std::getenv(program::kExchangeVariable);
      if (exchange == nullptr) {
        throw InputError("this libcudart works only under 'weftsim exec'");
      }
      const StandardFloats floats;
      auto* made = new Context(exchange);
      starting_process = ::getpid();
      started_context = made;
      start_watcher([made] { return made->tick(); },
                    [made] {
                      made->turns_.lock();
                      made->write_last_report();
                    });
      return made;
    } catch (const std::exception& error) {
      complain(error.what());
      ::_exit(static_cast<int>(ExitStatus::BadInput));
    }
  }();
  return *context;
}

Status Context::call(const Body& body) { return enter(body, true); }

Status Context::ask(const Body& body) { return enter(body, false); }

Status Context::refuse(const std::string& what) {
  return ask([&](Context& context) { context.unsupported(what); });
}

Status Context::enter(const Body& body, bool needs_gpu) {
  ThreadState& thread = this_thread();
  Context& context = of_process();
  // As in CUDA, neither a callback nor the child of a fork may use the GPUs.
  if (thread.is_in_callback || ::getpid() != starting_process) {
    return thread.last_error =
               thread.is_in_callback ? Status::NotPermitted : Status::InitializationError;
  }
  const std::scoped_lock turn(context.turns_);
  Status status = needs_gpu ? context.sticky_ : Status::Success;
  if (status == Status::Success) {
    ++context.calls_in_progress_;
    status = context.guarded([&] {
      if (needs_gpu) {
        context.switch_to(thread);
        context.driver_.settle_host_touches();
      }
      body(context);
    });
    --context.calls_in_progress_;
    context.turns_.note_call();
  }
  if (needs_gpu) {
    context.last_call_ = WallClock::now();
  }
  if (status != Status::Success && status != Status::NotReady) {
    thread.last_error = status;
  }
  return status;
}

void Context::switch_to(ThreadState& thread) {
  turns_.note_call();
  if (!thread.number) {
    thread.number = threads_++;
    if (threads_ == 2) {
      reporter_.note_unrepeatable("several of the program's threads made calls");
    }
  }
  if (threads_ > 1) {
    driver_.perform(call::SwitchThread{*thread.number});
  }
}

void Context::observe(Call& call) {
  has_unreported_work_ = true;
  if (recording_) {
    recording_->observe(call);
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
  } catch (const Error& error) {
    stop_program(error.status(), {"error", error.what()});
  } catch (const std::bad_alloc&) {
    stop_program(ExitStatus::LimitReached, {"error", "this computer has run out of memory"});
  } catch (const std::exception& error) {
    stop_program(cli::kInternalError, {"error", std::string{"internal error: "} + error.what()});
  }
}

Status Context::on_fault(const KernelFault& fault) {
  const Status status = status_of(fault);
  halt(status);
  std::string message = fault.what();
  if (status == Status::Assert) {
    // After its first line come CUDA's own, one for each thread.
    const std::size_t lines = message.find('\n') + 1;
    static_cast<void>(std::fputs((message.substr(lines) + "\n").c_str(), stderr));
    message.resize(std::min(message.size(), message.find('\n', lines)));
  } else if (calls_in_progress_ == 0) {
    // No call will tell a host that spins on a flag.
    complain(program::with_plain_names(message));
  }
  reporter_.fail(fault.status(), {"fault", message});
  return status;
}

void Context::unsupported(const std::string& what) {
  const Finding finding{"unsupported", what + " is not supported, and has failed"};
  if (reporter_.add(finding)) {
    complain(finding.message);
  }
  throw CallFailure(Status::NotSupported);
}

GpuId Context::gpu(int ordinal) const {
  require(static_cast<unsigned>(ordinal) < system().gpu_count(), Status::InvalidDevice);
  return static_cast<GpuId>(ordinal);
}

void Context::reset(GpuId gpu) {
  streams_.synchronize(gpu);
  flush_printing();
  streams_.destroy_all(gpu);
  events_.destroy_all(gpu);
  allocations_.free_all(gpu);
  modules_.unload(gpu);
  for (unsigned index = 0; index < driver_.gpu_count(); ++index) {
    driver_.enable_peer(gpu, GpuId{index}, GpuId{index} == gpu);
    driver_.enable_peer(GpuId{index}, gpu, GpuId{index} == gpu);
  }
  settings(gpu) = {};
}

void Context::flush_printing() {
  if (!printed_.empty()) {
    static_cast<void>(std::fwrite(printed_.data(), 1, printed_.size(), stdout));
    printed_.clear();
  }
}

void Context::add_callback(Stream& stream, std::function<void()> function) {
  // Time stands still for a callback that is quick. A slow one may be waiting for the program.
  constexpr std::chrono::milliseconds kQuick{100};
  const auto has_ended = [this, kQuick, function = std::move(function),
                          running = std::make_shared<std::future<void>>()] {
    if (running->valid()) {
      return running->wait_for(std::chrono::milliseconds{1}) == std::future_status::ready;
    }
    flush_printing();
    *running = std::async(std::launch::async, [function] {
      this_thread().is_in_callback = true;
      function();
    });
    if (running->wait_for(kQuick) == std::future_status::ready) {
      return true;
    }
    reporter_.note_unrepeatable("a callback took more than 100 ms");
    return false;
  };
  driver_.submit(streams_.enter(stream), CallbackCommand{has_ended});
}

void Context::finish() {
  if (Context* context = started_context;
      context != nullptr && ::getpid() == starting_process && !this_thread().is_in_callback) {
    await_pending_signal();
    const std::scoped_lock turn(context->turns_);
    context->complete_work();
    context->write_last_report();
  }
}

}  // namespace weft::cudart
