#include "models/memory/l2/l2_slice.h"

#include <fmt/format.h>

#include <cstring>

#include "sim/core/schema.h"

namespace weft {
namespace {

constexpr std::size_t kRequestsAhead = 3;
/// A prime, so that lines at any stride seldom share one.
constexpr std::size_t kLineTurns = 31;

SectorMask whole_bursts(SectorMask sectors, unsigned sectors_in_burst) {
  unsigned whole = 0;
  for (unsigned burst = (1U << sectors_in_burst) - 1; burst < 1U << kSectorsPerLine;
       burst <<= sectors_in_burst) {
    whole |= (sectors & burst) != 0 ? burst : 0;
  }
  return static_cast<SectorMask>(whole);
}

}  // namespace

void L2Slice::Params::describe(Schema& schema) {
  schema.number("size", size, {128_B, 4_GiB}, "All slices together, rounded down to whole sets");
  schema.number("slices", slices, {1, 1024}, "Slices, each of which owns a share of the lines");
  schema.number("ways", ways, {1, 1024}, "Lines of 128 bytes in a set");
  schema.number("latency", latency, {0_cycles, 100'000_cycles},
                "What a slice adds to a load, beside the L1 and the crossbar");
  schema.number("width", width, {0.5, 4096}, "Bytes a cycle that one slice sends out");
  schema.number(
      "write_width", write_width, {0.5, 4096},
      "Bytes a cycle that it takes in; a read's request, or a mask of bytes, counts as 32");
  schema.number("interleave", interleave, {128_B, 1_MiB}, "Neighbouring bytes that one slice owns");
  schema.number("partitions", partitions, {1, 2},
                "With two, each is near half of the SMs, and copies what those use of the other");
  schema.number("far_latency", far_latency, {0_cycles, 100'000_cycles},
                "What the way to the other partition and back adds");
  schema.number("far_width", far_width, {0.5, 4096},
                "Bytes a cycle of one slice's lines that can cross, read or written");
  schema.number("sector_latency", sector_latency, {0_cycles, 100'000_cycles},
                "What each sector after the first adds to a load");
  schema.number("dram_accesses", dram_accesses, {1, 65536},
                "DRAM accesses that one slice can have outstanding before it stalls");
  schema.number(
      "atomic_interval", atomic_interval, {0.5, 1024},
      "Cycles between a line's atomics, and lanes on one word; a slice has twice the rate");
  schema.flag("uploads_write_through", uploads_write_through,
              "Whether copies from the host go on to DRAM at once, and stay as clean lines");
  schema.number("remote_size", remote_size, {0_B, 4_GiB},
                "The part of it that caches other GPUs' and the host's data, without coherence");
  policies.mapping.describe(schema, "mapping",
                            "Spreads lines over the slices, and over their sets");
  policies.replacement.describe(schema, "replacement", "Picks the line that a full set gives up");
}

void L2Slice::Params::validate() const {
  if (remote_size >= size) {
    throw SettingError("remote_size",
                       fmt::format("it is a part of the L2's {}; use less", exact(size)));
  }
  if (!std::has_single_bit(interleave.count())) {
    throw SettingError("interleave", "use a power of two, such as 512 B");
  }
  if (sets() == 0) {
    throw SettingError("size",
                       fmt::format("{} is less than one set a slice; use at least {}", exact(size),
                                   exact(remote_size + Bytes{kLineBytes} * ways * slices)));
  }
}

unsigned L2Slice::Params::sets() const {
  return static_cast<unsigned>((size - remote_size).count() / kLineBytes / ways / slices);
}

Interleave L2Slice::Params::slice_mapping() const {
  return {policies.mapping, slices, static_cast<unsigned>(interleave.count() / kLineBytes)};
}

L2Slice::L2Slice(const ModuleName& name, ClockDomain& domain, const Params& params,
                 const DramChannel::Params& dram, SparseStore& store, SourceId id,
                 const Home::Surroundings& surroundings)
    : Clocked(name, domain),
      params_(params),
      store_(store),
      id_(id),
      way_to_dram_(dram.way_there(domain.clock())),
      slice_mapping_(params.slice_mapping()),
      channel_mapping_(dram.channel_mapping()),
      sectors_in_burst_(dram.sectors_in_burst()),
      way_in_(kSectorBytes / params.write_width),
      way_out_(kSectorBytes / params.width),
      way_across_(kSectorBytes / params.far_width),
      atomic_unit_(params.atomic_interval / 2),
      line_turns_(kLineTurns, Throttle{params.atomic_interval}),
      tags_(params.policies),
      home_(counters(), surroundings) {}

Cycles L2Slice::advance(Cycles end) {
  if (tags_.slots() == 0) {  // Only now, so that an idle GPU takes no memory.
    tags_.reset(params_.sets(), params_.ways);
    lines_.reserve(tags_.slots());
  }
  const auto upcoming = requests.upcoming();
  for (const auto& entry : upcoming.first(std::min(upcoming.size(), 2 * kRequestsAhead + 1))) {
    prefetch(entry.message->line);
  }
  for (const auto& entry : upcoming.first(std::min(upcoming.size(), kRequestsAhead))) {
    if (entry.arrival < end) {
      prefetch_named_by(*entry.message);
    }
  }
  while (true) {
    const Cycles from_dram = dram_replies.next_arrival();
    const Cycles next_request = transfers_.in_use() >= params_.dram_accesses
                                    ? Cycles::never()
                                    : std::max({requests.next_arrival(), way_in_.next_free(),
                                                atomic_unit_.next_free(), cycle_});
    const Cycles next = std::min(from_dram, next_request);
    if (next >= end) {
      return next;
    }
    cycle_ = next;
    if (from_dram == next) {
      finish_transfer(static_cast<Transfer&>(*dram_replies.pop()));
    } else {
      serve(*requests.pop());
    }
  }
}

// A request is loaded well before it is served, and then what it names.
void L2Slice::look_ahead() {
  const auto upcoming = requests.upcoming();
  if (upcoming.size() > 2 * kRequestsAhead) {
    prefetch(upcoming[2 * kRequestsAhead].message->line);
  }
  if (upcoming.size() > kRequestsAhead) {
    prefetch_named_by(*upcoming[kRequestsAhead].message);
  }
}

void L2Slice::prefetch_named_by(const MemoryRequest& request) {
  tags_.prefetch(slice_mapping_.place_of(line_number(request.line)).round);
  if (request.moves_data) {
    prefetch(request.data);
    prefetch(*reinterpret_cast<const LineData*>(store_.at(request.line)));
  }
}

void L2Slice::serve(MemoryRequest& request) {
  look_ahead();
  serves_copy_ = request.origin != MemoryRequest::Origin::Sm;
  way_in_.take(cycle_, request.flits());
  const std::uint64_t tag = slice_mapping_.place_of(line_number(request.line)).round;
  if (!request.is_write && request.atomics == nullptr) {
    read(request);
  }
  request.is_far = false;
  if (params_.partitions == 2 && use_copy(request, tag)) {
    return;
  }
  const CacheTags::Slot slot = claim(tag, request.line).slot;
  if (request.is_write) {
    write(request, lines_[slot]);
  } else if (request.atomics != nullptr) {
    perform_atomics(request, slot);
  } else {
    reply_when_present(request, slot);
  }
}

CacheTags::Lookup L2Slice::claim(std::uint64_t tag, Address line) {
  const CacheTags::Lookup found = tags_.use(tag);
  if (!found.hit) {
    lines_.resize(std::max(lines_.size(), found.slot + 1));
    write_back(std::exchange(lines_[found.slot], Line{line, nullptr, {}}));
  }
  return found;
}

bool L2Slice::use_copy(MemoryRequest& request, std::uint64_t tag) {
  constexpr std::uint64_t kCopyTag = std::uint64_t{0x9e3779b9} << 16;
  request.is_far = !serves_copy_ && (index_of(request.requester) + index_of(id_)) % 2 != 0;
  if (!request.is_far || request.atomics != nullptr) {
    const bool changes = request.is_write || request.atomics != nullptr;
    if (const auto stale = changes ? tags_.find(tag + kCopyTag) : std::nullopt) {
      lines_[*stale].present &= static_cast<SectorMask>(~request.sectors);
    }
    return false;
  }
  Line& copy = lines_[claim(tag + kCopyTag, request.line).slot];
  if (request.is_write) {
    copy.present |= request.written.whole_sectors();
    return false;
  }
  if (const auto missing = static_cast<SectorMask>(request.sectors & ~copy.present); missing != 0) {
    copy.present |= missing;
    copy.on_the_way |= missing;
    return false;
  }
  request.is_far = false;
  // A copy is noted when it is asked for, and its line may still be on the way from DRAM.
  if ((request.sectors & copy.on_the_way) != 0) {
    const auto slot = tags_.find(tag);
    copy.on_the_way &= slot ? lines_[*slot].on_the_way : SectorMask{0};
    if ((request.sectors & copy.on_the_way) != 0) {
      return false;
    }
  }
  reply(request);
  return true;
}

void L2Slice::read(MemoryRequest& request) {
  read_sectors_.add(count_of(request.sectors));
  if (request.moves_data) {
    std::memcpy(request.data.data(), store_.at(request.line), kLineBytes);
  }
}

void L2Slice::perform_atomics(MemoryRequest& request, CacheTags::Slot slot) {
  const AtomicBatch& batch = *request.atomics;
  atomics_.add(batch.items.size());
  // The unit starts a turn twice in an interval, but a line's turns wait for each other.
  const unsigned turns = batch.most_on_one_word();
  atomic_unit_.take(cycle_, std::max(divide_up(count_of(request.sectors), 2U), turns));
  Throttle& line = line_turns_[line_number(request.line) % kLineTurns];
  const Cycles delay = line.take(cycle_, turns) - cycle_;
  const Cycles counted = std::max(atomics_end_, cycle_);
  atomics_end_ = std::max({counted, atomic_unit_.next_free(), line.next_free()});
  atomic_cycles_.add(atomics_end_ - counted);
  const auto wake = [this, &request](Time latency) {
    replies->receive(cycle_ + params_.latency + domain().clock().cycle_at(latency), id_, &request);
  };
  if (!batch.is_wait()) {
    lines_[slot].dirty.add(request.written);
  }
  if (!request.moves_data || home_.perform_atomics(request, store_.at(request.line), wake)) {
    reply_when_present(request, slot, delay);
  }
}

void L2Slice::reply_when_present(MemoryRequest& request, CacheTags::Slot slot, Cycles delay) {
  Line& line = lines_[slot];
  if (auto missing = static_cast<SectorMask>(request.sectors & ~line.present); missing != 0) {
    read_misses_.add(count_of(missing));
    missing = static_cast<SectorMask>(whole_bursts(missing, sectors_in_burst_) & ~line.present);
    line.fill = &start_transfer(request.line, missing, false);
    line.fill->slot = slot;
    line.present |= missing;
    line.on_the_way |= missing;
  }
  if ((request.sectors & line.on_the_way) == 0) {
    reply(request, delay);
    return;
  }
  Transfer& fill = *line.fill;
  (fill.first_waiter == nullptr ? fill.first_waiter : fill.last_waiter->next_waiter) = &request;
  fill.last_waiter = &request;
  request.next_waiter = nullptr;
}

void L2Slice::write(MemoryRequest& request, Line& line) {
  written_sectors_.add(count_of(request.sectors));
  if (request.moves_data) {
    home_.write(request, store_.at(request.line));
  }
  // Nothing is fetched for a write: partial writes often add up to whole sectors.
  line.dirty.add(request.written);
  line.present |= line.dirty.whole_sectors();
  if (request.origin == MemoryRequest::Origin::Upload && params_.uploads_write_through) {
    write_back(line);
    line.dirty = {};
  }
  reply(request);
}

void L2Slice::write_back(const Line& line) {
  const SectorMask dirty = line.dirty.touched_sectors();
  if (const auto incomplete = static_cast<SectorMask>(dirty & ~line.present); incomplete != 0) {
    Transfer& completion = start_transfer(line.address, incomplete, false);
    completion.to_write = dirty;
    completion.evicted = line.address;
    copies_dram_bytes_.add(serves_copy_ ? count_of(dirty) * kSectorBytes : 0);
  } else if (dirty != 0) {
    start_transfer(line.address, dirty, true);
  }
}

L2Slice::Transfer& L2Slice::start_transfer(Address line, SectorMask sectors, bool is_write) {
  copies_dram_bytes_.add(serves_copy_ ? count_of(sectors) * kSectorBytes : 0);
  Transfer& transfer = transfers_.take();
  const auto [channel, line_there] = channel_mapping_.place_of(line_number(line));
  transfer = {{id_, count_of(sectors), is_write, line_there,
               count_of(whole_bursts(sectors, sectors_in_burst_)) - count_of(sectors)}};
  channels[static_cast<int>(channel)]->receive(cycle_ + way_to_dram_, id_, &transfer);
  return transfer;
}

void L2Slice::finish_transfer(Transfer& transfer) {
  if (const auto upcoming = dram_replies.upcoming(); upcoming.size() > 1) {
    prefetch(static_cast<const Transfer&>(*upcoming[1].message));
    const auto& next = static_cast<const Transfer&>(*upcoming[0].message);
    prefetch(lines_[next.slot]);
  }
  if (transfer.first_waiter != nullptr && lines_[transfer.slot].fill == &transfer) {
    lines_[transfer.slot].fill = nullptr;
    lines_[transfer.slot].on_the_way = 0;
  }
  for (MemoryRequest* waiter = transfer.first_waiter; waiter != nullptr;) {
    reply(*std::exchange(waiter, waiter->next_waiter));
  }
  if (transfer.to_write != 0) {
    serves_copy_ = false;
    start_transfer(transfer.evicted, transfer.to_write, true);
  }
  transfers_.give_back(transfer);
}

void L2Slice::reply(MemoryRequest& request, Cycles delay) {
  const unsigned sectors = count_of(request.sectors);
  Cycles start = cycle_;
  if (!request.is_write) {
    start = way_out_.take(cycle_, sectors) + params_.sector_latency * (sectors - 1);
  }
  if (request.is_far) {
    far_sectors_.add(sectors);
    // A write is acknowledged by the partition that it enters, once it is on its way across.
    start += way_across_.take(cycle_, sectors) - cycle_ +
             (request.is_write ? 0_cycles : params_.far_latency);
  }
  replies->receive(start + delay + params_.latency, id_, &request);
}

}  // namespace weft
