#pragma once

#include "sim/isa/listing/elf_file.h"
#include "sim/isa/listing/module_data.h"

namespace weft::isa {

struct CubinData {
  ModuleData module;
  std::vector<std::byte> address_bank;
};

/// Lays out a cubin's variables, and resolves what points at them. Throws InputError.
CubinData read_data(const ElfFile& elf);

}  // namespace weft::isa
