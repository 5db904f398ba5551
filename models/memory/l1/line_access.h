// Between a warp's lanes and the bytes of one line.
#pragma once

#include "models/memory/l1/coalescer.h"

namespace weft {

inline unsigned offset_of(const isa::MemoryAccess& access, unsigned lane) {
  return static_cast<unsigned>(access.addresses[lane] % kLineBytes);
}

inline ByteMask bytes_in(const isa::MemoryAccess& access, const LineAccess& part) {
  if (part.is_run) {
    return ByteMask::of_range(offset_of(access, isa::lowest_lane(part.lanes)),
                              static_cast<unsigned>(std::popcount(part.lanes)) * access.bytes);
  }
  ByteMask bytes;
  isa::for_each_lane(part.lanes,
                     [&](unsigned lane) { bytes.add(offset_of(access, lane), access.bytes); });
  return bytes;
}

/// Does nothing for an access without data.
inline void store_in(LineData& line, const isa::MemoryAccess& access, const LineAccess& part) {
  if (access.data != nullptr && part.is_run && access.bytes == 4) {
    const unsigned first = isa::lowest_lane(part.lanes);
    std::memcpy(&line[offset_of(access, first)], &(*access.data)[first],
                static_cast<std::size_t>(std::popcount(part.lanes)) * 4);
  } else if (access.data != nullptr) {
    access.store(part.lanes, [&](unsigned lane) { return &line[offset_of(access, lane)]; });
  }
}

inline void describe_atomics(AtomicBatch& batch, const isa::MemoryAccess& access,
                             isa::LaneMask lanes) {
  batch.operation = access.atomic;
  batch.items.clear();
  isa::for_each_bit(lanes, [&](unsigned lane) {
    batch.items.push_back(
        {lane, offset_of(access, lane),
         access.data != nullptr ? access.atomic_operands(lane) : isa::AtomicOperands{}});
  });
}

}  // namespace weft
