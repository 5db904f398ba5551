// Accel-Sim's .tracez, in which each warp's lines are compressed on their own. All numbers are
// little-endian, and have 32 bits unless they are offsets.
//
//   file    the header's text, a zero byte, the dictionary's size, lines per chunk, the dictionary,
//           the warps, the index, the index's offset
//   warp    its counts of lines and of chunks; for each chunk, its size and a zstd frame
//   index   the count of blocks; for each, x y z, seven numbers about its cluster, its count of
//           warps, and for each warp its counts of lines and of chunks, its offset, and each
//           chunk's count of lines
#pragma once

#include "sim/trace/accel_sim/text/text_source.h"

namespace weft::accel_sim {

constexpr std::string_view kTracezExtension = ".tracez";

/// Gives the text of the same kernel as a .traceg. The file must outlive the result.
std::unique_ptr<TextSource> unpack_tracez(const InputFile& file);

}  // namespace weft::accel_sim
