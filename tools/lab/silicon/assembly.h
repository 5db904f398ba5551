// Instructions that the harness and the written probes share, and the way they get into a cubin.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tools/lab/silicon/encoding.h"

namespace weft::silicon {

using Code = std::vector<Encoding>;

/// This uniform register and the next hold the descriptor of global memory.
constexpr unsigned kDescriptorRegister = 4;

// Instructions with nothing to vary have the shape bits of one with an immediate.
constexpr Encoding kNop(Opcode::Nop, Shape::ImmediateB);
constexpr Encoding kExit =
    Encoding(Opcode::Exit, Shape::ImmediateB).with(field::kFirstPredicate, kPt);

/// Loads the descriptor, and then `words` words of the parameters into the registers after it:
/// into the uniform ones and the ordinary ones alike.
Code load_parameters(unsigned words, unsigned architecture);

/// ULDC URtarget, c[0x0][offset]
Encoding load_uniform(unsigned target, unsigned offset);
/// UMOV URtarget, value
Encoding set_uniform(unsigned target, std::uint32_t value);
/// MOV Rnumber, URnumber
Encoding copy_from_uniform(unsigned number);
/// Sets predicate `number` to that bit of the register.
Encoding bit_to_predicate(unsigned source, unsigned number, bool uniform = false);
/// STG.E.128 [Raddress.64+offset], Rdata
Encoding store_four_words(unsigned address, unsigned offset, unsigned data);

/// The cubin with this code in place of one kernel's own. Throws InputError if it does not fit.
std::vector<std::byte> with_code(std::vector<std::byte> cubin, const std::string& kernel,
                                 Code code);

}  // namespace weft::silicon
