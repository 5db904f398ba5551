// One instruction's line:
// [LINE] PC MASK NDST [Rd] OPCODE NSRC [Rs...] WIDTH [MODE ADDRESSES] [IMMEDIATES] [VALUES]
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "sim/trace/accel_sim/reader/registers.h"
#include "sim/trace/accel_sim/text/kernel_header.h"

namespace weft::accel_sim {

/// The part of a line that is the same whenever its instruction runs.
struct StaticInstruction {
  Opcode opcode;
  bool has_addresses = false;
  std::uint32_t immediate = 0;  ///< Only kept without addresses.
  UsedRegisters registers;
};

struct TracedLine {
  std::uint64_t pc = 0;
  isa::LaneMask lanes = 0;
  const StaticInstruction* code = nullptr;
  std::size_t addresses_start = 0;  ///< In the line's text, if it has any.
  /// With a stride, only the first address is filled in.
  std::optional<std::uint64_t> stride;
  std::array<std::uint64_t, isa::kWarpSize> addresses{};  ///< Of the active lanes, without gaps.
  std::vector<std::uint64_t> bulk_pieces;                 ///< What a bulk copy has in their place.
};

/// The mnemonics met so far that the model has no unit for.
struct StandIns {
  std::map<Role, std::set<std::string>> mnemonics;
  std::mutex mutex;  ///< Kernels that run side by side add to them.
};

/// Decodes an instruction once, and from then on only compares that part of its lines.
class LineParser {
 public:
  LineParser(const KernelHeader& header, StandIns& stand_ins)
      : version_(header.version),
        has_line_numbers_(header.has_line_numbers),
        stand_ins_(stand_ins) {}

  /// Takes a LineReader's text. The result is valid until the next call. Throws InputError.
  const TracedLine& parse(std::string_view text);
  /// The same for the rest of a line from `addresses_start`. It sets only lanes and addresses.
  const TracedLine& parse_addresses(std::string_view text, isa::LaneMask lanes);

 private:
  struct Known {
    std::string text;
    StaticInstruction code;
  };

  const StaticInstruction& take_instruction(Fields& fields);
  StaticInstruction decode(Fields& fields);
  void take_addresses(Fields& fields);
  const TracedLine& parse_bulk_copy(Fields& fields);
  /// Takes the rest of the line, and returns its first immediate.
  std::uint32_t take_immediate(Fields& fields) const;

  unsigned version_;
  bool has_line_numbers_;
  StandIns& stand_ins_;
  ReadDifferences read_differences_ = difference_reader();
  /// By the low bits of the PC, which alone proves nothing: it starts anew in every function.
  std::vector<std::unique_ptr<Known>> known_;
  TracedLine line_;
};

}  // namespace weft::accel_sim
