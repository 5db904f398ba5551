#include "models/memory/l2/write_back_cache.h"

#include <bit>

namespace weft {
namespace {

constexpr std::uint64_t kCopyTag = std::uint64_t{0x9e3779b9} << 16;

const PartRegistration<WriteBackCache> kWriteBack{
    "write-back", "The built-in L2: sectored, in one or two partitions"};

}  // namespace

WriteBackCache::WriteBackCache(const SliceParams& params, unsigned index)
    : params_(*params.l2),
      index_(index),
      sectors_in_burst_(params.dram->sectors_in_burst()),
      way_in_(kSectorBytes / params_.write_width),
      way_out_(kSectorBytes / params_.width),
      way_across_(kSectorBytes / params_.far_width),
      atomic_unit_(params_.atomic_interval / params_.atomic_overlap),
      line_turns_(params_.atomic_lines, Throttle{params_.atomic_interval / params_.atomic_overlap}),
      tags_(params_.policies, *this, "l2") {}

[[gnu::flatten]] void WriteBackCache::on_request(MemoryRequest& request) {
  if (tags_.slots() == 0) [[unlikely]] {
    allocate();
  }
  serve(request);
  is_joined_ = false;
  open_when_free();
}

[[gnu::flatten]] void WriteBackCache::on_own_reply(const MemoryRequest& transfer) {
  const auto [slot, to_write] = std::bit_cast<ReadNote>(transfer.note);
  if (transfer.next_waiter != nullptr && lines_[slot].fill == &transfer) {
    lines_[slot].fill = nullptr;
    lines_[slot].on_the_way = 0;
  }
  MemoryRequest* oldest = nullptr;
  for (MemoryRequest* waiter = transfer.next_waiter; waiter != nullptr;) {
    waiter = std::exchange(waiter->next_waiter, std::exchange(oldest, waiter));
  }
  while (oldest != nullptr) {
    MemoryRequest& request = *std::exchange(oldest, oldest->next_waiter);
    const bool follows_crossing = crosses(request) && !request.is_far;
    reply(request, follows_crossing ? params_.far_latency : 0_cycles);
  }
  if (to_write != 0) {
    serves_copy_ = false;
    start_write(transfer.line, static_cast<SectorMask>(to_write));
  }
  --transfers_;
  open_when_free();
}

// In stages, so that the host's misses overlap.
[[gnu::flatten]] void WriteBackCache::look_ahead(
    std::span<const MemoryRequest* const> requests) const {
  if (tags_.slots() == 0) {
    return;
  }
  struct Use {
    CacheTags::Key key;
    bool claims;
  };
  std::array<Use, 2 * kMostAhead> uses;
  std::size_t count = 0;
  const auto expect = [&](std::uint64_t tag, bool claims) {
    tags_.prefetch((uses[count++] = {tags_.key_of(tag), claims}).key);
  };
  for (const MemoryRequest* request : requests) {
    if (is_own(*request)) {
      prefetch(lines_[std::bit_cast<ReadNote>(request->note).slot]);
      prefetch_line(request->next_waiter);
      continue;
    }
    expect(request->number_here, true);
    if (const bool is_far = crosses(*request);
        is_far || (params_.partitions == 2 && !request->is_read())) {
      expect(request->number_here + kCopyTag, is_far);
    }
  }
  for (const auto& [key, claims] : std::span{uses}.first(count)) {
    if (const auto found = claims ? tags_.guess(key) : tags_.look_up(key);
        found && found->slot < lines_.size()) {
      prefetch(lines_[found->slot]);
    }
  }
}

void WriteBackCache::warm(const MemoryRequest& request) {
  if (tags_.slots() == 0) {
    allocate();
  }
  const std::uint64_t tag = request.number_here;
  if (crosses(request)) {
    Line& copy = claim_quietly(tag + kCopyTag, request);
    const bool is_served = request.is_read() && (request.sectors & ~copy.present) == 0;
    copy.present |= request.sectors;
    if (is_served) {
      return;
    }
  } else if (request.is_write() && params_.partitions == 2) {
    drop_copy(tag, request.sectors);
  }
  Line& line = claim_quietly(tag, request);
  line.present |=
      request.is_read() ? whole_bursts(request.sectors, sectors_in_burst_) : request.sectors;
  line.dirty.add(request.written);
  if (request.origin == MemoryRequest::Origin::Upload && params_.uploads_write_through) {
    line.dirty = {};
  }
}

// Tags may stay: those of empty lines are the least recently used.
void WriteBackCache::forget() {
  for (Line& line : lines_) {
    line.on_the_way = line.fill != nullptr ? line.on_the_way : SectorMask{0};
    line.present = line.on_the_way;
    line.dirty = {};
  }
}

// Only at the first request, so that an idle GPU takes no memory.
[[gnu::noinline]] void WriteBackCache::allocate() {
  tags_.reset(params_.sets(), params_.ways);
  const auto share =
      static_cast<unsigned>(std::lround(params_.drivers_share / params_.size * params_.ways));
  // So that a small cache is not all the driver's.
  tags_.spared_ways = std::min(share, params_.ways / 2);
  lines_.reserve(tags_.slots());
}

void WriteBackCache::serve(MemoryRequest& request) {
  serves_copy_ = request.origin != MemoryRequest::Origin::Sm;
  is_joined_ = joins_last(request);
  way_in_.take(now(), is_joined_ ? 0 : request.flits());
  const std::uint64_t tag = request.number_here;
  request.is_far = false;
  if (params_.partitions == 2 && use_copy(request, tag)) {
    return;
  }
  const CacheTags::Slot slot = claim(tag, request);
  if (request.is_write()) {
    write(request, lines_[slot]);
  } else if (request.is_atomic()) {
    time_atomics(request, slot);
  } else {
    reply_when_present(request, slot);
  }
}

bool WriteBackCache::joins_last(const MemoryRequest& request) {
  const Turn turn{request.line, request.sectors, request.kind};
  const bool joins = std::exchange(last_turn_, turn) == turn && !request.is_atomic() &&
                     request.origin == MemoryRequest::Origin::Sm && in_turn_ < params_.joined;
  in_turn_ = joins ? in_turn_ + 1 : 1;
  turn_has_crossed_ &= joins;
  return joins;
}

CacheTags::Slot WriteBackCache::claim(std::uint64_t tag, const MemoryRequest& cause) {
  const CacheTags::Lookup found = tags_.use(tag);
  if (!found.hit) {
    lines_.resize(std::max(lines_.size(), found.slot + 1));
    const Line old = std::exchange(lines_[found.slot], Line{cause.line, nullptr, {}});
    clean(old, cause);
    if (const auto whole = static_cast<SectorMask>(old.present & ~old.on_the_way);
        whole != 0 && found.replaced < kCopyTag) {
      evict({old.address, whole});
    }
  }
  rank(found, cause);
  return found.slot;
}

WriteBackCache::Line& WriteBackCache::claim_quietly(std::uint64_t tag, const MemoryRequest& cause) {
  const CacheTags::Lookup found = tags_.use(tag);
  if (!found.hit) {
    lines_.resize(std::max(lines_.size(), found.slot + 1));
    lines_[found.slot] = {cause.line, nullptr, {}};
  }
  rank(found, cause);
  return lines_[found.slot];
}

void WriteBackCache::rank(const CacheTags::Lookup& found, const MemoryRequest& cause) {
  using Origin = MemoryRequest::Origin;
  bool& is_passing = lines_[found.slot].is_passing;
  const bool passes = params_.host_copies_pass &&
                      (cause.origin == Origin::Upload ||
                       (cause.origin == Origin::Download && (is_passing || !found.hit)));
  if (passes || is_passing) {
    is_passing = passes;
    tags_.set_passing(found.slot, passes);
  }
}

void WriteBackCache::drop_copy(std::uint64_t tag, SectorMask sectors) {
  if (const auto stale = tags_.find(tag + kCopyTag)) {
    lines_[*stale].present &= static_cast<SectorMask>(~sectors);
  }
}

bool WriteBackCache::use_copy(MemoryRequest& request, std::uint64_t tag) {
  request.is_far = crosses(request);
  if (!request.is_far || request.is_atomic()) {
    if (!request.is_read()) {
      drop_copy(tag, request.sectors);
    }
    return false;
  }
  Line& copy = lines_[claim(tag + kCopyTag, request)];
  if (request.is_write()) {
    copy.present |= request.written.whole_sectors();
    return false;
  }
  if (const auto missing = static_cast<SectorMask>(request.sectors & ~copy.present); missing != 0) {
    copy.present |= missing;
    copy.on_the_way |= missing;
    copy.crossed = std::max(now(), way_across_.next_free()) + params_.far_latency;
    return false;
  }
  request.is_far = false;
  // A copy is noted when it is asked for, so it may still be on the way, even from DRAM.
  Cycles wait;
  if ((request.sectors & copy.on_the_way) != 0) {
    const auto slot = tags_.find(tag);
    if (slot && (request.sectors & lines_[*slot].on_the_way) != 0) {
      return false;
    }
    wait = std::max(copy.crossed, now()) - now();
    if (wait == 0_cycles) {
      copy.on_the_way &= slot ? lines_[*slot].on_the_way : SectorMask{0};
    }
  }
  reply(request, wait);
  return true;
}

[[gnu::noinline]] void WriteBackCache::time_atomics(MemoryRequest& request, CacheTags::Slot slot) {
  const AtomicBatch& batch = *request.atomics;
  // The unit starts several turns in an interval, but on one line only for integers.
  const unsigned turns = batch.most_on_one_word();
  const unsigned bytes = count_of(request.sectors) * kSectorBytes;
  const auto width = static_cast<unsigned>(params_.atomic_width.count());
  atomic_unit_.take(now(), std::max(divide_up(bytes, width), turns));
  Throttle& line = line_turns_[line_number(request.line) % line_turns_.size()];
  const Cycles delay =
      line.take(now(), turns * (batch.is_integer() ? 1 : params_.atomic_overlap)) - now();
  const Cycles counted = std::max(atomics_end_, now());
  atomics_end_ = std::max({counted, atomic_unit_.next_free(), line.next_free()});
  atomic_cycles_.add(atomics_end_ - counted);
  if (!batch.is_wait()) {
    lines_[slot].dirty.add(request.written);
  }
  // The part that holds a wait has the word, and sends the answer.
  request.is_held ? send_up(request) : reply_when_present(request, slot, delay);
}

void WriteBackCache::reply_when_present(MemoryRequest& request, CacheTags::Slot slot,
                                        Cycles delay) {
  Line& line = lines_[slot];
  if (auto missing = static_cast<SectorMask>(request.sectors & ~line.present); missing != 0) {
    read_misses_.add(count_of(missing));
    missing = static_cast<SectorMask>(whole_bursts(missing, sectors_in_burst_) & ~line.present);
    line.fill = &start_read(request, request.line, missing, {static_cast<std::uint32_t>(slot), 0});
    line.present |= missing;
    line.on_the_way |= missing;
  }
  if ((request.sectors & line.on_the_way) == 0) {
    reply(request, delay);
  } else {
    request.next_waiter = std::exchange(line.fill->next_waiter, &request);
  }
}

void WriteBackCache::write(MemoryRequest& request, Line& line) {
  // Nothing is fetched for a write: partial writes often add up to whole sectors.
  line.dirty.add(request.written);
  line.present |= line.dirty.whole_sectors();
  if (request.origin == MemoryRequest::Origin::Upload && params_.uploads_write_through) {
    clean(line, request);
    line.dirty = {};
  }
  reply(request);
}

[[gnu::noinline]] void WriteBackCache::clean(const Line& line, const MemoryRequest& cause) {
  const SectorMask dirty = line.dirty.touched_sectors();
  if (const auto incomplete = static_cast<SectorMask>(dirty & ~line.present); incomplete != 0) {
    start_read(cause, line.address, incomplete, {0, dirty});
    copies_dram_bytes_.add(serves_copy_ ? count_of(dirty) * kSectorBytes : 0);
  } else if (dirty != 0) {
    start_write(line.address, dirty);
  }
}

MemoryRequest& WriteBackCache::start_read(const MemoryRequest& cause, Address line,
                                          SectorMask sectors, ReadNote note) {
  copies_dram_bytes_.add(serves_copy_ ? count_of(sectors) * kSectorBytes : 0);
  ++transfers_;
  MemoryRequest& read = *fetch(cause, line, sectors);
  read.note = std::bit_cast<std::uint64_t>(note);
  return read;
}

void WriteBackCache::start_write(Address line, SectorMask sectors) {
  copies_dram_bytes_.add(serves_copy_ ? count_of(sectors) * kSectorBytes : 0);
  ++transfers_;
  write_back(line, sectors);
}

void WriteBackCache::reply(MemoryRequest& request, Cycles delay) {
  const unsigned sectors = count_of(request.sectors);
  const unsigned moved = is_joined_ ? 0 : sectors;
  if (!request.is_write()) {
    delay += way_out_.take(now(), moved) - now() + params_.sector_latency * (sectors - 1);
  }
  if (request.is_far) {
    far_sectors_.add(sectors);
    far_reads_.add(request.is_read() ? sectors : 0);
    // A write is acknowledged by the partition that it enters, once it is on its way across.
    delay += way_across_.take(now(), std::exchange(turn_has_crossed_, true) ? moved : sectors) -
             now() + (request.is_write() ? 0_cycles : params_.far_latency);
  }
  send_up(request, delay);
}

void WriteBackCache::open_when_free() {
  take_requests_from(transfers_ >= params_.dram_accesses
                         ? Cycles::never()
                         : std::max(way_in_.next_free(), atomic_unit_.next_free()));
}

}  // namespace weft
