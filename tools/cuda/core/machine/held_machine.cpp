#include "tools/cuda/core/machine/held_machine.h"

#include <fmt/format.h>

#include "sim/core/digest.h"
#include "sim/isa/executor/faults.h"
#include "tools/cuda/launcher/device_code.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/trace_formats.h"

namespace weft::cuda {
namespace {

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

Status status_of(const KernelFault& fault) {
  using Kind = isa::ThreadFault::Kind;
  const auto* of_thread = dynamic_cast<const isa::ThreadFault*>(&fault);
  switch (of_thread != nullptr ? of_thread->kind() : Kind::Other) {
    case Kind::IllegalAddress: return Status::IllegalAddress;
    case Kind::MisalignedAddress: return Status::MisalignedAddress;
    case Kind::IllegalInstruction: return Status::IllegalInstruction;
    case Kind::Assertion: return Status::Assert;
    default: return Status::LaunchFailure;
  }
}

}  // namespace

bool has_timing(const launcher::Request& request) {
  return backend_of(request) == BackendKind::Sim;
}

HeldMachine::HeldMachine(const launcher::Request& request, Experiment& experiment, Turns& turns,
                         Reporter& reporter, pid_t program)
    : request_(request),
      turns_(turns),
      reporter_(reporter),
      recording_(recording_for(request)),
      processes_(
          program, [this] { return machine_->now(); }, reporter),
      standstills_({turns, processes_, clock_, budget_, reporter, has_timing(request)}),
      options_(options_for(request, standstills_, calls_, recording_.get(),
                           [this](const Progress& now) {
                             warp_instructions_ = now.warp_instructions;
                             if (request_.wants_progress) {
                               reporter_.note_progress(now);
                             }
                           })),
      machine_(make_machine(backend_of(request), experiment.system(), options_)) {
  turns.keep(processes_);
  driver_.allow_overcommit();
  driver_.begin_run();
}

std::shared_ptr<CubinModule> HeldMachine::module_of(std::vector<std::byte> cubin) {
  std::shared_ptr<CubinModule>& known = modules_[digest_of(cubin)];
  return known =
             known ? known : std::make_shared<CubinModule>(std::move(cubin), launcher::disassemble);
}

MachineHalted HeldMachine::on_fault(const KernelFault& fault) {
  MachineHalted halted{status_of(fault), fault.what()};
  halt(halted.status);
  if (halted.status == Status::Assert) {
    const std::size_t lines = halted.fault.find('\n') + 1;
    halted.assertions = halted.fault.substr(lines) + "\n";
    halted.fault.resize(std::min(halted.fault.size(), halted.fault.find('\n', lines)));
  }
  reporter_.fail(fault.status(), {"fault", halted.fault});
  pending_.remove_culprit(halted.fault);
  report_dropped_kernels("because of the fault");
  if (processes_.users() > 1) {
    reporter_.add({"processes",
                   "the fault has ended the work of all processes; on cards it would end only that "
                   "of its own"});
  }
  return halted;
}

void HeldMachine::halt(Status status) {
  halted_ = status;
  turns_.fail_waits(std::make_exception_ptr(MachineHalted{status}));
  drop_recording("the program's work did not end");
}

bool HeldMachine::has_no_work(StreamId queue) const {
  return !work_ends_.contains(queue) || machine_->has_reached(work_ends_.at(queue));
}

bool HeldMachine::has_no_work() const {
  return std::ranges::all_of(work_ends_, [&](const auto& last) { return has_no_work(last.first); });
}

void HeldMachine::report_dropped_kernels(std::string_view why) {
  std::vector<StreamId> queues;
  for (const auto& [queue, end] : work_ends_) {
    queues.push_back(queue);
  }
  if (const std::string kernels = pending_.names(queues); !kernels.empty()) {
    reporter_.add({"unfinished", fmt::format("these kernels were dropped {}: {}", why, kernels)});
  }
}

void HeldMachine::free_inherited_memory() {
  for (Driver* const driver : std::exchange(inherited_, {})) {
    if (std::ranges::all_of(driver->own_streams(),
                            [&](StreamId queue) { return has_no_work(queue); })) {
      driver->release_all();
    } else {
      inherit(*driver);
    }
  }
}

launcher::Report HeldMachine::results() const {
  return {.activity = driver_.activity(), .workers = options_.workers->usage()};
}

void HeldMachine::end_recording() {
  if (has_been_shared_) {
    drop_recording("several processes used the machine at once, which a trace cannot hold");
  }
  if (!has_no_work()) {
    drop_recording("the program's work did not end");
  }
  if (recording_ && (!options_.region || !driver_.activity().has_missed_region())) {
    recording_->finish(request_.title, {}, request_.timing);
  }
  recording_.reset();
}

void HeldMachine::drop_recording(std::string_view why) {
  if (std::exchange(recording_, nullptr)) {
    reporter_.add({"no-trace", fmt::format("no trace was saved, because {}", why)});
  }
}

void HeldMachine::observe(const CallEvent& event) {
  const Call& call = event.call;
  has_news_ = true;
  has_been_shared_ |= processes_.users() > 1;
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
    standstills_.note_shared_memory();
  } else if (const auto* freed = std::get_if<call::Free>(&call)) {
    shared_.note_free(freed->start);
  }
}

void HeldMachine::count_calls(int change) {
  const std::scoped_lock lock(counting_);
  calls_under_way_ += change;
  clocks::SharedTime::of_run()->note_calls(calls_under_way_ != 0);
}

}  // namespace weft::cuda
