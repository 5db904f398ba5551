// The line of one of Hopper's bulk copies, from where other lines have their width:
// SIZE MBARRIER MULTICAST [BLOCKS] BYTES BYTES_OUT_OF_BOUNDS MODE ELEMENTS
// Mode 3 lists the elements as COUNT ADDRESS..., and mode 4 as ADDRESS COUNT DIFFERENCE...
#pragma once

#include <vector>

#include "sim/trace/accel_sim/text/fields.h"

namespace weft::accel_sim {

/// The most that one lane can access.
constexpr std::uint8_t kBulkPieceBytes = 16;

/// Returns the aligned pieces of global memory that the copy touches, and leaves the fields at the
/// immediates. Throws InputError.
std::vector<std::uint64_t> take_bulk_pieces(Fields& fields);

}  // namespace weft::accel_sim
