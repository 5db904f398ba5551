#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft::isa {

/// An instruction's text with single spaces, and with the bits of each immediate that is a NaN.
///
/// nvdisasm prints those as `+QNAN` and the like, but the payload matters: `FSEL` also moves the
/// words of doubles and integers. `immediate` is bits 32 to 63 of the instruction.
std::string with_exact_nans(std::string_view text, std::uint32_t immediate);

}  // namespace weft::isa
