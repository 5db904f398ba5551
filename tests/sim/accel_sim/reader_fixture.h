// Reads a kernel's file into instruction streams, without a machine.
#pragma once

#include <fmt/format.h>

#include "sim/trace/accel_sim/reader/traced_grid.h"
#include "tests/support/traced_kernels.h"

namespace weft::test {

class AccelSimReader : public testing::Test {
 protected:
  struct Seen {
    isa::Instruction instruction;
    isa::Outcome outcome;
    std::vector<std::uint64_t> addresses;  ///< Their low 30 bits, which a replay keeps.
  };

  /// The steps of every warp, one after another.
  std::vector<Seen> read(const std::string& text) {
    const Path file = folder.write(name, text);
    accel_sim::LineReader lines(file);
    accel_sim::StandIns stand_ins;
    accel_sim::TracedGrid grid(
        file, lines.locating_errors([&] { return accel_sim::read_header(lines); }), stand_ins);
    std::vector<Seen> steps;
    for (std::uint64_t index = 0; index < grid.shape().grid.volume(); ++index) {
      const auto block = grid.start_block(index);
      for (unsigned warp = 0; warp < grid.shape().warps_per_block(); ++warp) {
        read_warp(*block, warp, block->first(warp, grid.kernel()), steps);
      }
    }
    return steps;
  }

  std::vector<Seen> read_lines(Strings lines) {
    lines.emplace_back(kTracedExit);
    return read(TracedKernel{{lines}}.text());
  }

  std::string description_of(const std::string& text) {
    std::string all;
    for (const auto& [instruction, outcome, addresses] : read(text)) {
      all +=
          fmt::format("{} {} {} {} {}\n", index_of(instruction.unit), instruction.control.stall,
                      instruction.control.wait_mask, index_of(outcome), fmt::join(addresses, " "));
    }
    return all;
  }

  Scratch folder;
  std::string name = "k.traceg";
  TracedKernel sample{
      {{"ffffffff 1 R2 S2R 0 0", "0000000f 1 R4 LDG.E.64 1 R2 8 1 0x7f1000000000 8",
        "00000005 0 STS 2 R2 R4 4 2 0x100 -64", "ffffffff 0 BAR.SYNC 0 0", kTracedExit},
       {"00000003 1 R0 LDG.E 1 R2 4 0 0x7f1000000040 0x7f1000000400", kTracedExit}},
      2};

 private:
  static void read_warp(isa::BlockStream& block, unsigned warp, const isa::Instruction* next,
                        std::vector<Seen>& steps) {
    do {
      isa::MemoryAccess access{};
      const isa::Step step = block.step(warp, {}, access);
      Seen& seen = steps.emplace_back(Seen{*std::exchange(next, step.next), step.outcome, {}});
      isa::for_each_bit(access.lanes, [&](unsigned lane) {
        seen.addresses.push_back(access.addresses[lane] % (1U << 30));
      });
    } while (steps.back().outcome != isa::Outcome::Exited);
  }
};

}  // namespace weft::test
