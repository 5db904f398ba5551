// The registers that a line names, and those that it only implies.
#pragma once

#include <boost/container/static_vector.hpp>

#include "sim/trace/accel_sim/reader/opcodes.h"
#include "sim/trace/accel_sim/text/fields.h"

namespace weft::accel_sim {

/// R0 to R254 have their own numbers. The uniform registers follow, and then the predicates.
using Register = std::uint16_t;
constexpr Register kZeroRegister = 255;
constexpr Register kFirstUniformRegister = 256;
constexpr Register kFirstPredicate = kFirstUniformRegister + 64;
/// Whichever was set last. No line names its guard, and most tracers name no predicate at all.
constexpr Register kLatestPredicate = kFirstPredicate + 16;

constexpr unsigned kMostOperands = 8;

/// A line's results or sources. Each stands for the first register of an operand.
using Operands = boost::container::static_vector<Register, kMostOperands>;

/// Takes a count and so many names. `what` names the count. Throws InputError.
Operands take_operands(Fields& fields, std::string_view what);

/// Every register that an instruction writes and reads.
struct UsedRegisters {
  boost::container::static_vector<Register, 4 * std::size_t{kMostOperands} + 1> results;
  boost::container::static_vector<Register, 4 * std::size_t{kMostOperands} + 1> sources;
};

UsedRegisters registers_used(const Opcode& opcode, Operands results, Operands sources);

}  // namespace weft::accel_sim
