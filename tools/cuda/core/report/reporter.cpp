#include "tools/cuda/core/report/reporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "sim/core/kernel_names.h"
#include "tools/cuda/launcher/foreign_libraries.h"

namespace weft::cuda {

void complain(const std::string& message) {
  static_cast<void>(std::fputs(("weftsim: " + with_plain_names(message) + "\n").c_str(), stderr));
}

bool Reporter::add(const Finding& finding) {
  const bool is_new = std::ranges::count(findings_, finding.message, &Finding::message) == 0;
  if (is_new) {
    findings_.push_back(finding);
    has_news_ = true;
  }
  return is_new;
}

void Reporter::fail(ExitStatus status, const Finding& finding) {
  status_ = status_ == ExitStatus::Success ? status : status_;
  add(finding);
}

void Reporter::note_unrepeatable(const std::string& cause) {
  is_repeatable_ = false;
  add({"unrepeatable", cause + ", so times may differ from run to run"});
}

void Reporter::note_progress(const Progress& progress) {
  if (const auto now = WallClock::now(); now >= next_progress_) {
    next_progress_ = now + std::chrono::milliseconds{250};
    try {
      launcher::write_progress(exchange_, live::RunState::of(progress));
    } catch (const InputError&) {
      return;  // Being watched must not fail a run.
    }
  }
}

void Reporter::write(const std::function<launcher::Report()>& results) {
  constexpr std::chrono::milliseconds kShortestGap{200};
  constexpr int kGapPerCost = 50;
  const auto start = WallClock::now();
  launcher::Report report = results();
  report.status = status_;
  report.is_repeatable = is_repeatable_;
  has_news_ = false;
  std::vector<Finding>& findings = report.activity.findings;
  findings.insert(findings.begin(), findings_.begin(), findings_.end());
  if (!hints_.empty()) {
    findings.push_back({"hints", fmt::format("these hints were accepted, but change no time: {}",
                                             fmt::join(hints_, ", "))});
  }
  launcher::note_loaded_libraries();  // A signal may end the program before its destructors do
                                      // this.
  launcher::write_report(exchange_, report);
  const auto end = WallClock::now();
  next_due_ = end + kShortestGap + kGapPerCost * (end - start);
}

}  // namespace weft::cuda
