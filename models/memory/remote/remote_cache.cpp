#include "models/memory/remote/remote_cache.h"

#include <cstring>

#include "sim/core/schema.h"

namespace weft {
namespace {

const PartRegistration<RemoteCache> kRemoteCache{
    "remote-cache",
    "Keeps other memories' lines until the next kernel or fence, or a directory's word"};

}  // namespace

void RemoteCache::Params::describe(Schema& schema) {
  schema.number("size", size, {128_B, 1_GiB}, "Rounded up to whole sets");
  schema.number("ways", ways, {1, 1024}, "Lines of 128 bytes in a set");
  schema.number("latency", latency, {0_cycles, 100'000_cycles}, "What it adds to a read that hits");
}

RemoteCache::RemoteCache(const Params& params, const CacheTags::Policies& policies,
                         CounterOwner& owner)
    : params_(params), tags_(policies, owner, "l2") {}

void RemoteCache::on_request(MemoryRequest& request) {
  if (!request.is_weak_read()) {
    on_invalidation(request.line);
    send_down(request);
    return;
  }
  if (lines_.empty()) {
    const std::uint64_t set_bytes = std::uint64_t{kLineBytes} * params_.ways;
    tags_.reset(static_cast<unsigned>(divide_up(params_.size.count(), set_bytes)), params_.ways);
    lines_.resize(tags_.slots());
    generations_.resize(tags_.slots());
  }
  const auto [slot, place, hit, replaced] = tags_.use(line_number(request.line));
  Line& line = lines_[slot];
  const Cycles oldest = request.is_tracked ? request.mapped_since : request.oldest_copy();
  if (!hit || line.fetched == Cycles::never() || line.fetched < oldest) {
    line = {now()};
    ++generations_[slot];
  }
  if ((request.sectors & ~line.valid) == 0) {
    answer(request, line.data, params_.latency);
  } else if (line.fill != nullptr && (request.sectors & ~line.fill->sectors) == 0) {
    fills_.at(line.fill).waiters.push_back(&request);
  } else {
    line.fill = &request;
    fills_.emplace(&request, Fill{slot, generations_[slot]});
    send_down(request);
  }
}

void RemoteCache::on_reply(MemoryRequest& reply) {
  if (const auto node = fills_.extract(&reply)) {
    const Fill& fill = node.mapped();
    if (Line& line = lines_[fill.slot]; generations_[fill.slot] == fill.generation) {
      isa::for_each_bit(reply.sectors, [&](unsigned sector) {
        const std::size_t offset = std::size_t{sector} * kSectorBytes;
        std::memcpy(&line.data[offset], &reply.data[offset], kSectorBytes);
      });
      line.valid |= reply.sectors;
      line.fill = line.fill == &reply ? nullptr : line.fill;
    }
    for (MemoryRequest* waiter : fill.waiters) {
      answer(*waiter, reply.data, {});
    }
  }
  send_up(reply);
}

void RemoteCache::on_invalidation(Address line) {
  if (const auto slot = lines_.empty() ? std::nullopt : tags_.find(line_number(line))) {
    lines_[*slot] = {};
    ++generations_[*slot];
  }
}

void RemoteCache::answer(MemoryRequest& request, const LineData& data, Cycles delay) {
  request.data = data;
  request.answered_by = kLabel;
  send_up(request, delay);
}

}  // namespace weft
