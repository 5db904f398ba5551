#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/isa/decode/coming_rows.h"
#include "sim/isa/decode/untimed.h"
#include "sim/isa/listing/listing.h"

namespace weft::isa {

/// An operand that is the same for a whole launch: an immediate, or a word of a constant bank.
struct Literal {
  std::optional<unsigned> bank;
  std::uint32_t value = 0;  ///< With a bank, the offset in it.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison's 0 for a pointer.
  friend auto operator<=>(const Literal&, const Literal&) = default;
};

/// A kernel, decoded once for all its launches.
class Kernel {
 public:
  /// Throws InputError, with kernel, address and text, for any instruction that it does not know.
  explicit Kernel(KernelListing listing);

  [[nodiscard]] const KernelListing& listing() const { return listing_; }
  [[nodiscard]] const std::string& name() const { return listing_.name; }
  [[nodiscard]] const std::vector<Instruction>& instructions() const { return instructions_; }
  [[nodiscard]] const std::vector<Literal>& literals() const { return literals_; }
  [[nodiscard]] const std::vector<ComingRows>& coming_rows() const { return coming_rows_; }
  [[nodiscard]] const std::vector<DirectAccess>& direct_accesses() const {
    return direct_accesses_;
  }
  /// The rows that a warp's register file needs.
  [[nodiscard]] unsigned rows() const { return rows_; }
  /// Whether functions that it calls take room on the stack, which may be any amount.
  [[nodiscard]] bool has_stack_frames() const { return has_stack_frames_; }
  /// A module's kernels can share their bank of addresses, so one may count for what another calls.
  [[nodiscard]] bool may_use_heap() const { return may_use_heap_; }
  /// The size of constant bank 0, parameters included.
  [[nodiscard]] unsigned launch_bank_bytes() const;

  /// An instruction's offset in bytes. Zero in Accel-Sim's traces, whose kernels have no code.
  [[nodiscard]] std::uint32_t pc_of(const Instruction& instruction) const {
    return static_cast<std::uint32_t>(index_of(instruction).value_or(0)) * kInstructionBytes;
  }

  /// "kernel NAME, instruction 0x40 (TEXT) at FILE:LINE", for messages. In those traces,
  /// only the name.
  [[nodiscard]] std::string describe(std::size_t index) const;
  [[nodiscard]] std::string describe(const Instruction& instruction) const {
    return describe(index_of(instruction).value_or(listing_.instructions.size()));
  }

 private:
  [[nodiscard]] std::optional<std::size_t> index_of(const Instruction& instruction) const {
    const Instruction* first = instructions_.data();
    const bool is_own = !std::less{}(&instruction, first) &&
                        std::less{}(&instruction, first + instructions_.size());
    return is_own ? std::optional{static_cast<std::size_t>(&instruction - first)} : std::nullopt;
  }

  KernelListing listing_;
  std::vector<Instruction> instructions_;
  std::vector<ComingRows> coming_rows_;
  std::vector<DirectAccess> direct_accesses_;
  std::vector<Literal> literals_;
  unsigned rows_ = 0;
  bool has_stack_frames_ = false;
  bool may_use_heap_ = false;
};

}  // namespace weft::isa
