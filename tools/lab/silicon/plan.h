#pragma once

#include <string>
#include <vector>

#include "sim/core/files.h"
#include "sim/isa/listing/listing.h"
#include "tools/lab/silicon/cases.h"
#include "tools/lab/silicon/encoding.h"

namespace weft::silicon {

/// All that is to be run on a card, and what nvdisasm says it is. Making it needs no card.
struct Plan {
  struct Form {
    Encoding bits;
    CaseKind cases;
    std::string text;
  };

  /// Leaves the cubin of the probes in the folder `work`, an absolute path. Throws InputError.
  Plan(unsigned architecture, const Path& work);

  std::vector<std::byte> blank_cubin;
  isa::Listing probes;
  std::vector<Form> forms;
};

/// Writes a whole file.
void write_file(const Path& file, std::span<const std::byte> bytes);

}  // namespace weft::silicon
