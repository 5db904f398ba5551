#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "sim/isa/listing.h"

namespace weft::isa {

/// Makes a listing from a cubin and what `nvdisasm -c` prints for it.
///
/// The text gives each instruction's meaning. Control bits, resources, parameters and constants
/// are only in the cubin. Throws InputError if either is malformed, with the
/// offset in the cubin.
Listing list_cubin(std::span<const std::byte> cubin, std::string_view disassembly);

/// What that listing's `code_digest` would be for one kernel.
std::string code_digest(std::span<const std::byte> cubin, const std::string& kernel);

}  // namespace weft::isa
