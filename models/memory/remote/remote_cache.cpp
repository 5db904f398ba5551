#include "models/memory/remote/remote_cache.h"

#include <cstring>

namespace weft {

RemoteCache::RemoteCache(const L2Params& l2, CounterOwner& owner)
    : sets_(static_cast<unsigned>(
          divide_up(l2.remote_size.count(), std::uint64_t{kLineBytes} * l2.ways))),
      ways_(l2.ways),
      tags_(l2.policies, owner, "l2") {}

bool RemoteCache::serve(MemoryRequest& request) {
  const auto slot = lines_.empty() ? std::nullopt : tags_.find(line_number(request.line));
  if (!slot) {
    return false;
  }
  Line& line = lines_[*slot];
  if (!request.is_weak_read()) {
    line = {};
    return false;
  }
  if (line.fetched < request.fresh_since || (request.sectors & ~line.valid) != 0) {
    return false;
  }
  tags_.use(line_number(request.line));
  request.data = line.data;
  request.answered_by = kLabel;
  return true;
}

std::optional<RemoteCache::Claim> RemoteCache::claim(const MemoryRequest& request, Cycles cycle) {
  if (sets_ == 0 || !request.is_weak_read()) {
    return std::nullopt;
  }
  if (lines_.empty()) {
    tags_.reset(sets_, ways_);
    lines_.resize(tags_.slots());
  }
  const auto [slot, hit, replaced] = tags_.use(line_number(request.line));
  Line& line = lines_[slot];
  if (!hit || line.generation == 0 || line.fetched < request.fresh_since) {
    line = {0, cycle, ++generations_};
  }
  return Claim{slot, line.generation};
}

void RemoteCache::fill(const Claim& claim, const MemoryRequest& reply) {
  Line& line = lines_[claim.slot];
  if (line.generation != claim.generation) {
    return;
  }
  isa::for_each_bit(reply.sectors, [&](unsigned sector) {
    const std::size_t offset = std::size_t{sector} * kSectorBytes;
    std::memcpy(&line.data[offset], &reply.data[offset], kSectorBytes);
  });
  line.valid |= reply.sectors;
}

}  // namespace weft
