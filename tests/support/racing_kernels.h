#pragma once

#include "tests/support/test_machine.h"

namespace weft::test {

/// Hand-written kernels that run side by side, each on its own queue, and share three arrays.
///
/// Only the first lane of each warp runs a kernel's code. It finds its warp's number in R1, and in
/// R4, R6 and R8 the addresses of that warp's own words `x`, `y` and `out`, each in its own line.
class RacingKernels {
 public:
  static constexpr int kHost = -1;

  struct Racer {
    unsigned gpu;
    std::string code;
  };

  /// `x` and `y` say in whose memory those arrays lie.
  RacingKernels(Strings settings, int x, int y, MachineOptions options = {},
                BackendKind backend = BackendKind::Sim);

  /// Returns the first two words at `out`, for each warp.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> run(const std::vector<Racer>& racers,
                                                           unsigned warps = 1);
  /// The same in two steps, between which the host can act.
  void start(const std::vector<Racer>& racers, unsigned warps = 1);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> finish();

  TestMachine& machine() { return machine_; }
  [[nodiscard]] Address x() const { return arrays_[0]; }
  [[nodiscard]] Address y() const { return arrays_[1]; }

 private:
  TestMachine machine_;
  std::array<Address, 3> arrays_;
  std::vector<StreamId> streams_;
  unsigned warps_ = 0;
};

}  // namespace weft::test
