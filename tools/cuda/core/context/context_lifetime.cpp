// What the context does between the program's calls, and after the last.
#include <unistd.h>

#include <cstdio>

#include "tools/cuda/core/code/failed_launches.h"
#include "tools/cuda/core/context/context.h"
#include "tools/cuda/core/link/pending_marks.h"

namespace weft::cuda {

Context::WallClock::duration Context::silence() const {
  return std::min<WallClock::duration>(WallClock::now() - last_call_,
                                       clocks::SharedTime::of_run()->silence());
}

bool Context::tick() {
  const std::scoped_lock turn(threads_.turns());
  if (sticky_ == Status::CudartUnloading) {
    return false;
  }
  has_unreported_work_ |=
      held_ != nullptr && (held_->take_news() || silence() == WallClock::duration{});
  if (reporter_.is_due() && (has_unreported_work_ || calls_in_progress_ != 0)) {
    has_unreported_work_ = false;
    guarded([&] { write_report(false); });
  }
  driver_.set_watching(true);
  const bool has_more = run_unasked();
  driver_.set_watching(false);
  return has_more;
}

bool Context::run_unasked() {
  constexpr std::chrono::milliseconds kSilence{100};
  const bool is_silent = silence() >= kSilence;
  // Other processes' calls may have let the work end.
  if (held_ == nullptr && calls_in_progress_ == 0 && (is_silent || waits_.has_any()) &&
      !streams_.are_all_done()) {
    guarded([&] { driver_.refresh(); });
  }
  note_pending_work();
  const bool is_waited_for = waits_.needs_gpus(is_silent);
  if (calls_in_progress_ != 0 || sticky_ != Status::Success || streams_.are_all_done()) {
    return false;
  }
  if (is_waited_for) {
    return run_for_waits();
  }
  if (!is_silent || WallClock::now() - last_wait_ < kSilence) {
    return false;
  }
  // The GPUs catch up with a sleep when it ends, and only another thread could tell.
  if (clock_.has_sleeper() && clocks::is_anyone_asleep() && threads_.others().count() == 1) {
    return false;
  }
  run_in_silence();
  return true;
}

void Context::complete_work() {
  if (sticky_ != Status::Success || calls_in_progress_ != 0) {
    return;
  }
  flush_printing();
  // As on a card, what kernels print from now on is lost.
  has_exited_ = true;
  ++calls_in_progress_;
  guarded([&] {
    driver_.settle_host_touches();
    pass_on_marks(driver_);
    if (const std::string work = driver_.unfinished_work(); !work.empty()) {
      reporter_.add({"unfinished", "the program " + work +
                                       "; a card soon drops it, so call cudaDeviceSynchronize"});
    }
    if (request_.options.contains("record-trace")) {
      streams_.synchronize_all();  // A trace needs whole kernels.
    } else if (!streams_.are_all_done()) {
      callbacks_.cancel();  // What they would use may have been destroyed.
      driver_.run_on_after_exit();
    }
    if (held_ != nullptr) {
      reception_->report_those_left();
      held_->end_recording();
    }
  });
  --calls_in_progress_;
}

void Context::halt(Status status) {
  sticky_ = status;
  note_pending_work();
  spins_.reset();
  flush_printing();
}

void Context::write_report(bool is_complete) {
  reporter_.write([&] {
    launcher::Report report =
        held_ != nullptr ? held_->results() : launcher::Report{.activity = {}, .is_of_guest = true};
    report.is_complete = is_complete;
    std::ranges::move(FailedLaunches::of_process().findings(),
                      std::back_inserter(report.activity.findings));
    return report;
  });
}

void Context::write_last_report() {
  if (held_ != nullptr) {
    if (!held_->is_halted()) {
      held_->report_dropped_kernels("because the program had ended");
    }
    held_->halt(Status::CudartUnloading);
  }
  halt(Status::CudartUnloading);
  guarded([&] { write_report(true); });
}

void Context::stop_program(ExitStatus status, const Finding& finding) {
  reporter_.fail(status, finding);
  if (held_ != nullptr) {
    held_->halt(Status::CudartUnloading);
  }
  halt(Status::CudartUnloading);
  static_cast<void>(std::fflush(stdout));
  try {
    write_report(true);
  } catch (const std::exception&) {
    static_cast<void>(std::fputs(("weftsim: " + finding.message + "\n").c_str(), stderr));
  }
  ::_exit(static_cast<int>(status));
}

}  // namespace weft::cuda
