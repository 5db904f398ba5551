#include "sim/memory/host_mappings.h"

#include <algorithm>
#include <utility>

namespace weft {

Address HostMappings::add(std::span<std::byte> buffer) {
  constexpr std::uint64_t kPageBytes = 4096;
  buffers_.emplace(next_, buffer);
  return std::exchange(next_, next_ + Bytes{round_up(buffer.size() + 1, kPageBytes)});
}

std::span<std::byte> HostMappings::bytes_at(Address address, Bytes size) const {
  const auto after = buffers_.upper_bound(address);
  if (after == buffers_.begin()) {
    return {};
  }
  const auto& [start, buffer] = *std::prev(after);
  const auto rest = buffer.subspan(std::min((address - start).count(), buffer.size()));
  return rest.first(std::min(size.count(), rest.size()));
}

}  // namespace weft
