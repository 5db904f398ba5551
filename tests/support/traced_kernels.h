// Hand-written kernels in Accel-Sim's trace format.
#pragma once

#include "tests/support/test_machine.h"

namespace weft::test {

struct TracedKernel {
  /// Each warp's lines without their PCs, the same in every block.
  std::vector<Strings> warps;
  unsigned blocks = 1;
  unsigned version = 5;
  bool has_line_numbers = false;
  unsigned stream = 0;

  /// The header has ten lines, so that the first instruction is in line 15.
  [[nodiscard]] std::string text() const;
};

constexpr std::uint64_t kTracedShared = 0x7f00'0200'0000;
constexpr std::uint64_t kTracedLocal = 0x7f00'0000'0000;
constexpr const char* kTracedExit = "ffffffff 0 EXIT 0 0";

std::string xz_of(std::string_view text);

}  // namespace weft::test
