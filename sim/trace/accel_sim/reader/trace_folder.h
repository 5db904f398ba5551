#pragma once

#include <set>

#include "sim/runtime/machine.h"

namespace weft::accel_sim {

/// Whether the path is for TraceFolder to read, by its name or its first bytes.
bool is_accel_sim_trace(const Path& path);

/// A program that Accel-Sim's tracer has recorded: a list of copies and launches, and a file for
/// each launch. docs/how-to/traces.md says how it is timed.
class TraceFolder {
 public:
  /// Takes the list, a folder that holds it, or one kernel's file. Reads the list and every
  /// kernel's header, and tells `on_file` of each file. Throws InputError.
  explicit TraceFolder(
      const Path& path, const std::function<void(const Path&)>& on_file = [](const Path&) {});

  [[nodiscard]] std::string title() const;
  /// Those that its kernels were compiled for, as 90 for sm_90.
  [[nodiscard]] const std::set<unsigned>& architectures() const { return architectures_; }

  /// Returns notes on what was timed only roughly. The machine must not move data.
  /// Throws InputError, with the file and line, on reaching a block that is malformed.
  [[nodiscard]] std::vector<Finding> replay(Machine& machine) const;

 private:
  struct Visitor;

  void read(const Visitor& visitor) const;
  [[nodiscard]] std::function<void()> action_of(std::string_view line,
                                                const Visitor& visitor) const;

  Path path_;
  bool is_list_ = true;
  std::uint64_t kernels_ = 0;
  std::set<std::uint64_t> streams_{0};
  std::set<unsigned> architectures_;
};

}  // namespace weft::accel_sim
