// Running hand-written SASS, workloads and the command line from tests.
#pragma once

#include <memory>
#include <vector>

#include "sim/driver/driver.h"
#include "tests/support/helpers.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/experiment.h"

namespace weft::test {

using Words = std::vector<std::uint32_t>;
using Strings = std::vector<std::string>;

/// A kernel named "test" for sm_89, whose one parameter is a pointer, at c[0x0][0x160].
///
/// `code` has an instruction a line, which may start with control bits. Without them it waits for
/// every scoreboard and raises scoreboard 0. A line "name:" defines the target `$name`.
isa::KernelListing assemble(std::string_view code);

/// Leaves the thread's index in R0, and the address of word `thread` of the buffer in R2 and R3.
constexpr std::string_view kPrologue =
    "S2R R0, SR_TID.X\nMOV R2, 0x4\nIMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]\n";

/// The rtx4060ti preset with some settings changed, given without the `system.` in front.
Experiment test_system(const Strings& settings = {});

class TestMachine {
 public:
  explicit TestMachine(const Strings& settings = {}, BackendKind backend = BackendKind::Sim,
                       MachineOptions options = {});

  Driver& runtime() { return driver_; }
  AddressSpace& memory() { return machine_->memory(); }
  [[nodiscard]] Activity activity() const { return machine_->activity(); }
  [[nodiscard]] std::uint64_t counter(const std::string& name) const {
    return activity().counters.at("gpu0." + name);
  }

  KernelId load(const isa::KernelListing& kernel, GpuId gpu = {});
  /// Runs a kernel on a copy of `buffer`, and returns what it made of it.
  Words run(const isa::KernelListing& kernel, const isa::LaunchShape& shape, Words buffer);
  Words run(std::string_view code, unsigned threads, Words buffer) {
    return run(assemble(std::string(kPrologue) + std::string(code)), {{}, {threads}},
               std::move(buffer));
  }
  /// The cycles from before `code` until its results are there, for the block's last warp to end.
  /// What stands before a line "---" is a warm-up, and is not timed.
  std::uint32_t cycles_of(std::string_view code, unsigned threads = 32, std::size_t words = 8192);

 private:
  Scratch folder_;
  unsigned modules_ = 0;
  CodeLibrary library_;
  std::unique_ptr<Machine> machine_;
  Driver driver_;
};

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs the command line in this process. Each of `settings` is passed with --set.
Outcome weftsim(Strings arguments, const Strings& settings = {});

}  // namespace weft::test
