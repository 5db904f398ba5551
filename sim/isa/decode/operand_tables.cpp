#include "sim/isa/decode/operand_tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/error.h"
#include "sim/isa/architecture.h"
#include "sim/isa/decode/operand_text.h"

namespace weft::isa {
namespace {

/// A warp can take over registers that others have given up, beyond those of its launch.
unsigned most_registers_of(const KernelListing& kernel) {
  unsigned most = kernel.registers;
  for (const ListedInstruction& listed : kernel.instructions) {
    if (const std::string_view text = listed.text; text.find("USETMAXREG") != std::string::npos) {
      const unsigned asked = immediate_value(text.substr(text.rfind(' ') + 1)).value_or(0);
      most = std::max(most, std::min(asked, kMostRegisters));
    }
  }
  return most;
}

}  // namespace

unsigned launch_bank_bytes_of(const KernelListing& kernel) {
  unsigned end = architecture(kernel.architecture).parameter_base;
  for (const ParameterSlot& slot : kernel.parameters) {
    end = std::max(end, kernel.parameter_base + slot.offset + slot.size);
  }
  return round_up(end, 16U);
}

OperandTables::OperandTables(const KernelListing& kernel, unsigned launch_bank_bytes)
    : kernel_(kernel),
      launch_bank_bytes_(launch_bank_bytes),
      registers_(most_registers_of(kernel)),
      rows_(kFirstRegisterRow + registers_) {}

Row OperandTables::register_row(unsigned first, unsigned count, bool uniform) {
  constexpr unsigned kUniformRegisters = 63;
  const unsigned available = uniform ? kUniformRegisters : registers_;
  if (first >= available || first + count > available) {
    throw InputError(
        fmt::format("the kernel has only {} {}registers", available, uniform ? "uniform " : ""));
  }
  const unsigned row = kFirstRegisterRow + (uniform ? registers_ : 0) + first;
  rows_ = std::max(rows_, row + count);
  return static_cast<Row>(row);
}

Operand OperandTables::literal(const Literal& wanted) {
  if (wanted.bank &&
      (wanted.value % 4 != 0 || std::size_t{wanted.value} + 4 > bank_bytes(*wanted.bank))) {
    throw InputError(
        fmt::format("constant bank {} has no word at {:#x}", *wanted.bank, wanted.value));
  }
  if (wanted.bank == 0U &&
      !is_known_launch_word(architecture(kernel_.architecture), wanted.value)) {
    throw InputError(
        fmt::format("what a driver keeps at c[0x0][{:#x}] is not known", wanted.value));
  }
  const auto [known, is_new] = literal_rows_.try_emplace(wanted, literals_.size());
  const std::size_t row = known->second;
  if (row > std::numeric_limits<Row>::max()) {
    throw InputError("the kernel has more than 65536 different constants");
  }
  if (is_new) {
    literals_.push_back(wanted);
  }
  return {.row = static_cast<Row>(row), .table = Operand::kLiterals};
}

std::size_t OperandTables::bank_bytes(unsigned bank) const {
  if (bank == 0) {
    return launch_bank_bytes_;
  }
  const auto found = kernel_.constant_banks.find(bank);
  if (found == kernel_.constant_banks.end()) {
    throw InputError(fmt::format("constant bank {} is not in the listing", bank));
  }
  return found->second.size();
}

}  // namespace weft::isa
