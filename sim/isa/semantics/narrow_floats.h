// The floats that only tensor cores compute with: E4M3, E5M2 and TF32.
#pragma once

#include "sim/isa/instruction.h"
#include "sim/isa/semantics/soft_float.h"

namespace weft::isa {

/// With one more bit of exponent, E4M3's greatest numbers are ordinary ones.
constexpr Layout kWiderE4m3{9, true, 3};
constexpr int kExtraBiasOfWiderE4m3 = kWiderE4m3.bias() - traits_of(Element::E4m3).bias();

/// Any float element. The exponent is that of the last bit of its fraction.
Real unpack(Element element, std::uint64_t bits);

/// A part of `scalar_form`: conversions from and to those floats.
Compute narrow_float_form(Operation operation);

}  // namespace weft::isa
