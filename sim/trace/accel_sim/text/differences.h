// Scattered addresses make up most of a trace's text, so they are read in host vector instructions.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft::accel_sim {

/// So many bytes before and after a text must be readable.
constexpr std::size_t kTextMargin = 64;

/// Reads a decimal difference for each of up to 32 addresses but the first, and adds them up.
/// Returns the length of their text. It gives up and returns zero unless each of them has at most
/// seven characters and one space before it.
using ReadDifferences = std::size_t (*)(std::string_view text, std::span<std::uint64_t> addresses);

/// The best that this processor has.
ReadDifferences difference_reader();

}  // namespace weft::accel_sim
