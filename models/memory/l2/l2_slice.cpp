#include "models/memory/l2/l2_slice.h"

#include <bit>
#include <climits>
#include <cstring>

namespace weft {
namespace {

/// Each pair of slices, one of each partition, is as much nearer as another pair is farther.
Cycles latency_of(const L2Params& params, unsigned slice) {
  constexpr std::array kEighths{-7, 7, -1, 1, -5, 5, -3, 3};
  if (slice >= params.slices / 4 * 4) {
    return params.latency;
  }
  return params.latency + Cycles{std::min(params.latency, params.latency_spread).count() *
                                 kEighths[slice / 2 % kEighths.size()] / 8};
}

}  // namespace

L2Slice::L2Slice(const ModuleName& name, ClockDomain& domain, const L2Params& params, SourceId id,
                 const Surroundings& surroundings)
    : Clocked(name, domain),
      memory_(surroundings.memory),
      id_(id),
      is_built_in_(params.part.is_built_in()),
      latency_(latency_of(params, index_of(id))),
      way_to_dram_(surroundings.dram.way_there(domain.clock())),
      channel_mapping_(surroundings.dram.channel_mapping()),
      chain_(*this, id, domain.clock(), ledger()),
      home_(counters(), surroundings.home, {.index = index_of(id), .count = params.slices},
            [this, &domain] { return domain.clock().time_of(chain_.now()); }) {
  const Place place{.index = index_of(id),
                    .count = params.slices,
                    .capacity = Bytes{kLineBytes} * params.sets() * params.ways,
                    .built_in = SliceParams{&params, &surroundings.dram}};
  chain_.add(surroundings.home.shop, params.part, place, *this);
  chain_.add(surroundings.home.shop, surroundings.l2_to_dram, place, *this);
  chain_.take_requests_from(requests);
  chain_.take_replies_from(dram_replies);
  if (!is_built_in_) {
    copies_dram_bytes_.emplace(counters(), kCopiesDramBytes);
  }
}

Cycles L2Slice::advance(Cycles end) { return chain_.advance(end); }

[[gnu::flatten]] MemoryRequest& L2Slice::admit(MemoryRequest& request) {
  take_effect(request);
  return is_built_in_ ? request : stand_in_for(request);
}

void L2Slice::leave_top(MemoryRequest& answered, Cycles cycle) {
  MemoryRequest* request = &answered;
  if (!is_built_in_) {
    auto& stand_in = static_cast<StandIn&>(answered);
    request = stand_in.real;
    stand_ins_.give_back(stand_in);
  }
  if (request->is_held) {
    held_in_part_.erase(request);
  } else {
    replies->receive(cycle + latency_, id_, request);
  }
}

void L2Slice::leave_bottom(MemoryRequest& request, Cycles cycle) {
  const auto [channel, number] = channel_mapping_.place_of(line_number(request.line));
  request.number_here = number;
  if (!is_built_in_) [[unlikely]] {
    // A part's own traffic is put down to the request that it has taken last.
    const bool is_for_copy =
        request.maker != nullptr ? serves_copy_ : request.origin != MemoryRequest::Origin::Sm;
    copies_dram_bytes_->add(is_for_copy ? count_of(request.sectors) * kSectorBytes : 0);
  }
  channels[static_cast<int>(channel)]->receive(cycle + way_to_dram_, id_, &request);
}

void L2Slice::look_ahead(std::span<const MemoryRequest* const> coming) {
  for (const MemoryRequest* request : coming) {
    if (request->moves_data) {
      prefetch_bytes(request->data.data(), kLineBytes);
      prefetch_bytes(memory_.store_of(request->line).at(request->line), kLineBytes);
    }
  }
  if (is_built_in_) {
    chain_.first().look_ahead(coming);
  }
}

void L2Slice::take_effect(MemoryRequest& request) {
  std::byte* line = request.moves_data ? memory_.store_of(request.line).at(request.line) : nullptr;
  requests_taken_.add();
  if (request.is_read()) {
    read_sectors_.add(count_of(request.sectors));
    home_.note_read(request);
    if (line != nullptr) {
      std::memcpy(request.data.data(), line, kLineBytes);
    }
  } else if (request.is_write()) {
    written_sectors_.add(count_of(request.sectors));
    home_.write(request, line);
  } else {
    perform_atomics(request, line);
  }
  if (line != nullptr && --until_sample_ == 0) [[unlikely]] {
    sample_flips(line);
  }
}

// Sectors follow each other on a bus. Those of one line stand for them all.
[[gnu::noinline]] void L2Slice::sample_flips(const std::byte* line) {
  constexpr unsigned kRequestsForASample = 61;
  until_sample_ = kRequestsForASample;
  std::array<std::uint64_t, kLineBytes / sizeof(std::uint64_t)> words{};
  std::memcpy(words.data(), line, kLineBytes);
  constexpr std::size_t kInSector = words.size() / kSectorsPerLine;
  Flips flips{0, std::uint64_t{kLineBytes - kSectorBytes} * CHAR_BIT};
  for (std::size_t word = kInSector; word < words.size(); ++word) {
    flips.flipped += static_cast<unsigned>(std::popcount(words[word] ^ words[word - kInSector]));
  }
  ledger().note_flips(DataPath::Memory, flips);
}

[[gnu::noinline]] void L2Slice::perform_atomics(MemoryRequest& request, std::byte* line) {
  atomics_.add(request.atomics->items.size());
  request.is_held =
      !home_.perform_atomics(request, line, memory_.is_paged(request.line),
                             [this, &request](Time delay) { release(request, delay); });
  if (request.is_held) {
    held_in_part_.insert(&request);
  }
}

void L2Slice::release(MemoryRequest& wait, Time delay) {
  wait.is_held = false;
  if (held_in_part_.erase(&wait) == 0) {
    replies->receive(chain_.now() + latency_ + domain().clock().cycle_at(delay), id_, &wait);
  }
}

[[gnu::noinline]] MemoryRequest& L2Slice::stand_in_for(MemoryRequest& request) {
  serves_copy_ = request.origin != MemoryRequest::Origin::Sm;
  StandIn& stand_in = stand_ins_.take();
  static_cast<MemoryRequest&>(stand_in) = request;
  stand_in.real = &request;
  stand_in.requester = id_;
  stand_in.maker = nullptr;
  stand_in.moves_data = false;
  stand_in.is_strong = false;
  stand_in.fresh_since = {};
  return stand_in;
}

}  // namespace weft
