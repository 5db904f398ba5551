#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "sim/os/prefetch.h"

namespace weft {

/// It starts with a line of the host's cache, so that rows of whole lines straddle none.
template <class T>
using LinedVector = std::vector<T, boost::alignment::aligned_allocator<T, kHostLineBytes>>;

}  // namespace weft
