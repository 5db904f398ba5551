#pragma once

#include <string>
#include <vector>

#include "sim/core/counter.h"
#include "sim/core/files.h"
#include "sim/runtime/runtime.h"

namespace weft {

class Schema;

/// The result of checking a run's output against an independent reference.
struct Verdict {
  bool correct = false;
  std::string detail;         ///< What was checked against what, or the first difference.
  bool blames_input = false;  ///< The machine did right, and found the user's data wrong.
};

/// How much work one run does, for its throughput.
struct WorkDone {
  std::uint64_t amount = 0;
  std::string unit;  ///< "bytes", "elements" and so on.
};

/// A host program with its parameters. It never knows which backend runs it.
class Workload : public CounterOwner {
 public:
  virtual ~Workload() = default;

  virtual void describe(Schema& schema) = 0;
  /// Checks the parameters against each other. Throws SettingError.
  virtual void validate() const {}

  /// Allocates, loads kernels and makes the input. The runtime must outlive all later calls.
  /// Throws SettingError with a full key, such as `workload.size`.
  virtual void prepare(Runtime& runtime) = 0;
  /// The part that is timed: from input on the host to output on the host. It may be repeated.
  virtual void run(Runtime& runtime) = 0;
  /// Whether its kernels wait for each other, so that none can be run, or timed, alone.
  [[nodiscard]] virtual bool has_persistent_kernels() const { return false; }

  /// The same job in native code on one core, in place of `prepare` and `run`.
  virtual void prepare_for_cpu() {
    throw InputError("--backend: this workload has no CPU path; use sim or functional");
  }
  virtual void run_on_cpu() {}

  /// The runtime of its run must still exist.
  [[nodiscard]] virtual Verdict verify() const = 0;

  /// The bytes that the GPUs produced.
  [[nodiscard]] virtual std::span<const std::byte> output() const = 0;
  /// The user's files for input and output, where there are any.
  [[nodiscard]] virtual std::vector<Path> input_files() const { return {}; }
  [[nodiscard]] virtual Path output_file() const { return {}; }
  /// Writes the output as users want it.
  virtual void write_output(OutputFile& file) const { file.write(output()); }
  /// One line that says what runs.
  [[nodiscard]] virtual std::string title() const = 0;
  [[nodiscard]] virtual WorkDone work() const = 0;
};

}  // namespace weft
