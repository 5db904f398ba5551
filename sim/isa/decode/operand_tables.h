#pragma once

#include <map>
#include <vector>

#include "sim/isa/decode/kernel.h"

namespace weft::isa {

/// The size of its constant bank 0, parameters included.
unsigned launch_bank_bytes_of(const KernelListing& kernel);

/// Gives each register and literal of one kernel its row, while the kernel is decoded.
/// Throws InputError for any that the kernel does not have.
class OperandTables {
 public:
  OperandTables(const KernelListing& kernel, unsigned launch_bank_bytes);

  /// The first row of `count` consecutive registers.
  Row register_row(unsigned first, unsigned count, bool uniform);
  Operand literal(const Literal& wanted);

  [[nodiscard]] const KernelListing& kernel() const { return kernel_; }
  [[nodiscard]] const std::vector<Literal>& literals() const { return literals_; }
  [[nodiscard]] unsigned rows() const { return rows_; }
  [[nodiscard]] std::size_t bank_bytes(unsigned bank) const;

 private:
  const KernelListing& kernel_;
  unsigned launch_bank_bytes_;
  unsigned registers_;
  std::vector<Literal> literals_{Literal{}};
  std::map<Literal, std::size_t> literal_rows_{{Literal{}, 0}};
  unsigned rows_;
};

}  // namespace weft::isa
