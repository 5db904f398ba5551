// What the ELF file of a program or a library says about its use of CUDA.
#pragma once

#include <set>

#include "sim/isa/listing/elf_file.h"
#include "sim/runtime/activity.h"

namespace weft::cuda::launcher {

bool is_elf(std::span<const std::byte> image);

// These throw BadBytes.
std::vector<std::string_view> needed_libraries(const isa::ElfFile& elf);
/// The symbols that it takes from elsewhere.
std::set<std::string_view> needed_symbols(const isa::ElfFile& elf);
/// One for each that it links, and that is not supported.
std::vector<Finding> foreign_libraries_of(const isa::ElfFile& elf);
/// Those of the runtime and of the driver are `prefix` and then a capital.
bool is_call_with_prefix(std::string_view symbol, std::string_view prefix);
/// Throws InputError, with the remedy, unless weftsim can take the place of its runtime.
void check_runtime(const isa::ElfFile& elf);

}  // namespace weft::cuda::launcher
