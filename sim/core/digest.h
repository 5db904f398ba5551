#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace weft {

/// SHA-256, in hex.
std::string digest_of(std::span<const std::byte> bytes);

}  // namespace weft
