#pragma once

#include <cstddef>
#include <vector>

namespace weft::silicon {

/// The cubin of probes.cu, with code for the kernels whose names start with `written_`.
std::vector<std::byte> with_written_probes(std::vector<std::byte> cubin, unsigned architecture);

}  // namespace weft::silicon
