// What the context does between the program's calls, and after the last.
#include <unistd.h>

#include <cstdio>

#include "tools/cudart/core/context.h"

namespace weft::cudart {

bool Context::tick() {
  constexpr std::chrono::milliseconds kSilence{100};
  const std::scoped_lock turn(turns_);
  if (sticky_ == Status::CudartUnloading) {
    return false;
  }
  if (reporter_.is_due() && (has_unreported_work_ || calls_in_progress_ != 0)) {
    has_unreported_work_ = false;
    guarded([&] { reporter_.write(false); });
  }
  if (calls_in_progress_ != 0 || sticky_ != Status::Success ||
      WallClock::now() - last_call_ < kSilence || streams_.are_all_done()) {
    return false;
  }
  reporter_.note_unrepeatable("the GPUs ran on while the program made no call for 100 ms");
  guarded([&] { driver_.perform(call::Idle{}); });
  return true;
}

void Context::complete_work() {
  if (sticky_ != Status::Success || calls_in_progress_ != 0) {
    return;
  }
  guarded([&] {
    driver_.settle_host_touches();
    if (recording_) {
      streams_.synchronize_all();  // A trace needs whole kernels.
      recording_->finish(request_.title, {}, request_.timing);
      recording_.reset();
    } else if (!streams_.are_all_done()) {
      reporter_.add({"unfinished",
                     "the program ended without waiting for all its work, and the rest was not "
                     "simulated; call cudaDeviceSynchronize"});
    }
  });
}

void Context::halt(Status status) {
  sticky_ = status;
  turns_.fail_waits(std::make_exception_ptr(CallFailure(status)));
  flush_printing();
  if (std::exchange(recording_, nullptr)) {
    reporter_.add({"no-trace", "no trace was saved, because the program's work did not end"});
  }
}

void Context::write_last_report() {
  halt(Status::CudartUnloading);
  guarded([&] { reporter_.write(true); });
}

void Context::stop_program(ExitStatus status, const Finding& finding) {
  reporter_.fail(status, finding);
  halt(Status::CudartUnloading);
  static_cast<void>(std::fflush(stdout));
  try {
    reporter_.write(true);
  } catch (const std::exception&) {
    static_cast<void>(std::fputs(("weftsim: " + finding.message + "\n").c_str(), stderr));
  }
  ::_exit(static_cast<int>(status));
}

}  // namespace weft::cudart
