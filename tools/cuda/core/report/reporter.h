#pragma once

#include <chrono>
#include <set>

#include "sim/runtime/machine.h"
#include "tools/cuda/launcher/exchange.h"

namespace weft::cuda {

/// Writes a line to standard error, at once.
void complain(const std::string& message);

/// Keeps `weftsim exec` told of the results so far, so that they outlive a crash.
class Reporter {
 public:
  explicit Reporter(Path exchange) : exchange_(std::move(exchange)) {}

  /// Returns false if it was known already.
  bool add(const Finding& finding);
  /// The first failure decides the exit status.
  void fail(ExitStatus status, const Finding& finding);
  /// A call that was accepted, though the model has no use for it.
  void note_hint(std::string_view call) { has_news_ |= hints_.emplace(call).second; }
  void note_unrepeatable(const std::string& cause);
  [[nodiscard]] bool is_repeatable() const { return is_repeatable_; }

  /// Whether enough time has passed that another report costs the run little.
  [[nodiscard]] bool is_due() const { return WallClock::now() >= next_due_; }
  /// Whether it has been told anything since the last one.
  [[nodiscard]] bool has_news() const { return has_news_; }
  /// Adds what it knows to what `results` makes. Throws InputError.
  void write(const std::function<launcher::Report()>& results);
  /// Passes it on a few times a second.
  void note_progress(const Progress& progress);

 private:
  using WallClock = std::chrono::steady_clock;

  Path exchange_;
  ExitStatus status_ = ExitStatus::Success;
  std::vector<Finding> findings_;
  std::set<std::string, std::less<>> hints_;
  bool is_repeatable_ = true;
  bool has_news_ = false;
  WallClock::time_point next_due_;
  WallClock::time_point next_progress_;
};

}  // namespace weft::cuda
