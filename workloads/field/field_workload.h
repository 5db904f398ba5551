#pragma once

#include <functional>

#include "sim/runtime/workload.h"
#include "workloads/field/gpu_program.h"

namespace weft::field {

/// result[i] = a[i] op b[i], on users' numbers or on seeded ones, which start with every pair of
/// edge values.
///
/// Products are Montgomery's. A user's b is put into Montgomery form as it is read, so a, c and the
/// results are in ordinary form throughout.
class FieldWorkload final : public Workload {
 public:
  void describe(Schema& schema) override { settings_.describe(schema); }
  void validate() const override { settings_.validate(); }
  void prepare(Runtime& runtime) override;
  void run(Runtime& /*runtime*/) override { program_->run(host_); }
  void prepare_for_cpu() override;
  void run_on_cpu() override;
  [[nodiscard]] Verdict verify() const override;

  [[nodiscard]] std::span<const std::byte> output() const override {
    return host_.back().buffer.bytes();
  }
  [[nodiscard]] std::vector<Path> input_files() const override {
    return {settings_.inputs.begin(), settings_.inputs.end()};
  }
  [[nodiscard]] Path output_file() const override { return settings_.output.path; }
  void write_output(OutputFile& file) const override;
  [[nodiscard]] std::string title() const override;
  [[nodiscard]] WorkDone work() const override;

 private:
  /// Reads any inputs, calls `allocate` to make `parts_` and `host_`, and fills the operands.
  void make_operands(const std::function<void()>& allocate);
  void seed_operands();
  /// Calls `visit(batch, index in the batch)` for every element, in order.
  template <class Visit>
  void for_each_element(Visit visit) const;

  FieldSettings settings_;
  std::vector<Batches> parts_;
  HostArrays host_;
  std::unique_ptr<GpuProgram> program_;  ///< Null on the CPU.
};

}  // namespace weft::field
