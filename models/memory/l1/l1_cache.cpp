#include "models/memory/l1/l1_cache.h"

#include <cstring>

#include "models/memory/l1/line_access.h"

namespace weft {
namespace {

isa::LaneMask lanes_in(SectorMask sectors, const LineAccess& part, const PendingLoad& load) {
  if (sectors == part.sectors) {
    return part.lanes;
  }
  isa::LaneMask lanes = 0;
  isa::for_each_bit(part.lanes, [&](unsigned lane) {
    lanes |= (unsigned{sectors} >> (load.offsets[lane] / kSectorBytes) & 1) << lane;
  });
  return lanes;
}

}  // namespace

L1Cache::L1Cache(CounterOwner& owner, const L1Params& params, SmPort& port)
    : port_(port),
      size_(params.size),
      ways_(params.ways),
      merge_window_(params.merge_window),
      merge_lines_(params.merge_lines),
      tags_(params.policies, owner, "l1") {
  give_to_shared(0_B);
}

// In stages, so that the host's misses overlap.
[[gnu::flatten]] void L1Cache::look_ahead(std::span<const LineAccess> parts, bool reads) const {
  if (is_empty_ || parts.size() < 2) {
    return;
  }
  std::array<CacheTags::Key, isa::kWarpSize> keys;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    prefetch_set(keys[index] = tags_.key_of(line_number(parts[index].line)));
  }
  for (std::size_t index = 0; reads && index < parts.size(); ++index) {
    if (const auto found = tags_.look_up(keys[index])) {
      const unsigned sector = isa::lowest_lane(parts[index].sectors);
      const std::uint32_t state = lines_[found->place].states[sector];
      state >= Line::kFirstFill
          ? prefetch(*numbered_fills_[state - Line::kFirstFill])
          : prefetch_line(&data_[found->slot].bytes[std::size_t{sector} * kSectorBytes]);
    }
  }
}

[[gnu::flatten]] void L1Cache::load(const LineAccess& part, PendingLoad& load, Cycles when) {
  const CacheTags::Lookup found = claim(part.line);
  Line& line = lines_[found.place];
  const auto hits = static_cast<SectorMask>(part.sectors & line.with(Line::kValid));
  if (hits != 0) {
    load.deliver(lanes_in(hits, part, load), part.line, data_[found.slot].bytes, nullptr);
  }
  auto awaited = static_cast<SectorMask>(part.sectors & ~hits);
  if (const auto missing = static_cast<SectorMask>(awaited & line.with(Line::kAbsent));
      missing != 0) {
    Request& request = fetch(part.line, missing, load, when);
    request.note = std::bit_cast<std::uint64_t>(
        ReadNote{static_cast<std::uint32_t>(found.slot), static_cast<std::uint32_t>(found.place)});
    request.fill->add(load, lanes_in(missing, part, load));
    line.set(missing, request.fill->number);
    awaited ^= missing;
  }
  while (awaited != 0) {
    const std::uint32_t number = line.states[isa::lowest_lane(awaited)];
    const auto sectors = static_cast<SectorMask>(awaited & line.with(number));
    numbered_fills_[number - Line::kFirstFill]->add(load, lanes_in(sectors, part, load));
    awaited ^= sectors;
  }
}

void L1Cache::load_past(const LineAccess& part, PendingLoad& load, Cycles when) {
  drop(part.line);
  Request& request = fetch(part.line, part.sectors, load, when);
  request.is_strong = true;
  request.fill->add(load, part.lanes);
}

[[gnu::flatten]] void L1Cache::store(const LineAccess& part, const isa::MemoryAccess& access,
                                     Cycles when) {
  Request& request = open_store(part.line, access.data != nullptr);
  store_in(request.data, access, part);
  close_store(request, bytes_in(access, part), when);
}

std::uint64_t L1Cache::store(const MemoryRequest& write, Cycles when) {
  Request& request = open_store(write.line, write.moves_data);
  write.written.copy(write.data.data(), request.data.data());
  close_store(request, write.written, when);
  return request.note;
}

void L1Cache::send_due_stores(Cycles cycle) {
  held_.take_until(cycle, [&](MemoryRequest& store, Cycles when) { port_.send(store, when); });
}

void L1Cache::send_held_stores(Cycles when) {
  held_.take_until(Cycles::never(), [&](MemoryRequest& store, Cycles) { port_.send(store, when); });
}

void L1Cache::atomic(const LineAccess& part, const isa::MemoryAccess& access, PendingLoad* load,
                     Cycles when) {
  Request& request =
      new_request(AccessKind::Atomic, part.line, part.sectors, access.data != nullptr);
  request.written = bytes_in(access, part);
  describe_atomics(request.batch, access, part.lanes);
  send_atomics(request, load, part.lanes, when);
}

void L1Cache::atomic(const MemoryRequest& atomics, PendingLoad& load, Cycles when) {
  Request& request =
      new_request(AccessKind::Atomic, atomics.line, atomics.sectors, atomics.moves_data);
  request.written = atomics.written;
  request.batch = *atomics.atomics;
  send_atomics(request, &load, isa::kAllLanes, when);
}

void L1Cache::invalidate(Cycles cycle) {
  is_empty_ = true;
  invalidated_ = std::max(invalidated_, cycle);
}

void L1Cache::give_to_shared(Bytes shared) {
  const Bytes own = size_ - std::min(size_, shared);
  sets_ = std::max(1U, static_cast<unsigned>(own.count() / kLineBytes / ways_));
}

// In stages, so that the host's misses overlap. Each follows the pointers that the last has loaded.
void L1Cache::prefetch_replies(std::span<const MemoryRequest* const> coming) const {
  for (const MemoryRequest* reply : coming) {
    prefetch(static_cast<const Request*>(reply)->fill);
  }
  const auto for_each_fill = [&](auto visit) {
    for (const MemoryRequest* reply : coming) {
      const auto* request = static_cast<const Request*>(reply);
      if (request->fill != nullptr && request->is_read()) {
        visit(*request, request->fill->waiters);
      }
    }
  };
  for_each_fill([&](const Request& request, const auto& waiters) {
    prefetch_line(&waiters);
    if (request.moves_data) {
      prefetch_bytes(request.data.data(), kLineBytes);
    }
    if (const auto [slot, place] = std::bit_cast<ReadNote>(request.note); place < lines_.size()) {
      prefetch(lines_[place]);
      prefetch(data_[request.moves_data ? slot : 0]);
    }
  });
  for_each_fill([](const Request& /*request*/, const auto& waiters) {
    for (const Fill::Waiter& waiter : waiters) {
      prefetch_bytes(waiter.load, PendingLoad::kHotBytes);
    }
  });
  for_each_fill([&](const Request& /*request*/, const auto& waiters) {
    for (const Fill::Waiter& waiter : waiters) {
      const PendingLoad& load = *waiter.load;
      if (load.target.data != nullptr) {
        prefetch(*load.target.data);
      }
      if (load.owner != nullptr && load.fills_awaited <= kSectorsPerLine) {
        prefetch_bytes(load.owner, PendingLoad::kOwnersHotBytes);
      }
    }
  });
}

void L1Cache::take_reply() {
  replies_seen_.before_taking(port_.coming_replies(), window_end_,
                              [this](auto coming) { prefetch_replies(coming); });
  const Cycles cycle = port_.next_reply();
  auto& request = static_cast<Request&>(port_.take_reply());
  if (request.is_write()) {
    stores_.finish(request.note);
  } else if (request.is_atomic()) {
    finish_atomics(request, cycle);
  } else {
    finish_load(request);
  }
  outstanding_.give_back(request);
}

CacheTags::Lookup L1Cache::claim(Address line) {
  if (std::exchange(is_empty_, false)) {
    if (tags_.slots() != std::size_t{sets_} * ways_) {
      // A fill on its way names a place and a slot, which now no longer belong together.
      std::ranges::fill(lines_, Line{});
    }
    tags_.reset(sets_, ways_);
    // They never shrink, since a fill on its way may name any place.
    lines_.resize(std::max(lines_.size(), tags_.slots()));
    if (!data_) {
      data_ = std::make_unique_for_overwrite<AllData>(
          std::max<std::size_t>(size_.count() / kLineBytes, ways_));
    }
  }
  const CacheTags::Key key = tags_.key_of(line_number(line));
  prefetch_bytes(&lines_[tags_.first_of(key.set)], ways_ * sizeof(Line));
  const CacheTags::Lookup found = tags_.use(key);
  if (!found.hit) {
    if (port_.has_parts() && found.replaced != CacheTags::kNoLine) {
      if (const SectorMask valid = lines_[found.place].with(Line::kValid); valid != 0) {
        port_.evict({line_address(found.replaced), valid, invalidated_, &data_[found.slot].bytes});
      }
    }
    lines_[found.place] = {};
  }
  return found;
}

void L1Cache::prefetch_set(CacheTags::Key key) const {
  tags_.prefetch(key);
  prefetch_bytes(&lines_[tags_.first_of(key.set)], ways_ * sizeof(Line));
}

std::optional<CacheTags::Lookup> L1Cache::find(Address line) const {
  return is_empty_ ? std::nullopt : tags_.look_up(tags_.key_of(line_number(line)));
}

void L1Cache::drop(Address line) {
  if (const auto found = find(line)) {
    lines_[found->place] = {};
  }
}

Fill& L1Cache::new_fill() {
  Fill& fill = fills_.take();
  if (fill.number == 0) {
    fill.number = Line::kFirstFill + static_cast<std::uint32_t>(numbered_fills_.size());
    numbered_fills_.push_back(&fill);
  }
  return fill;
}

L1Cache::Request& L1Cache::new_request(AccessKind kind, Address line, SectorMask sectors,
                                       bool moves_data) {
  Request& request = outstanding_.take();
  request.line = line;
  request.requester = port_.id();
  request.account = port_.ledger().current();
  request.sectors = sectors;
  request.kind = kind;
  request.moves_data = moves_data;
  request.issuer = issuer;
  request.atomics = nullptr;
  request.fresh_since = invalidated_;
  request.answered_by = nullptr;
  request.is_strong = false;
  request.fill = nullptr;
  request.note = 0;
  return request;
}

L1Cache::Request& L1Cache::fetch(Address line, SectorMask sectors, const PendingLoad& load,
                                 Cycles when) {
  Request& request = new_request(AccessKind::Read, line, sectors, load.target.data != nullptr);
  request.fill = &new_fill();
  // It queues behind earlier stores, which keeps the SM's accesses to one address in order.
  if (MemoryRequest* store = held_.take(line)) {
    port_.send(*store, when);
  }
  port_.send(request, when);
  return request;
}

L1Cache::Request& L1Cache::open_store(Address line, bool moves_data) {
  if (auto* held = static_cast<Request*>(held_.take(line))) {
    held->issuer = issuer;
    return *held;
  }
  Request& request = new_request(AccessKind::Write, line, 0, moves_data);
  request.written = {};
  request.note = stores_.start();
  return request;
}

void L1Cache::close_store(Request& request, const ByteMask& written, Cycles when) {
  const SectorMask sectors = written.touched_sectors();
  request.sectors |= sectors;
  request.written.add(written);

  if (const auto found = issuer.is_local ? claim(request.line) : find(request.line)) {
    Line& line = lines_[found->place];
    written.copy(request.data.data(), data_[found->slot].bytes.data());
    line.set(static_cast<SectorMask>(sectors & ~line.with(Line::kValid)), Line::kAbsent);
    line.set(issuer.is_local ? written.whole_sectors() : SectorMask{0}, Line::kValid);
  }

  if (merge_window_ != 0_cycles && count_of(request.sectors) > 1) {
    if (held_.size() == merge_lines_) {
      port_.send(held_.take_oldest(), when);
    }
    held_.hold(request, when + merge_window_);
  } else {
    port_.send(request, when);
  }
}

void L1Cache::send_atomics(Request& request, PendingLoad* load, isa::LaneMask lanes, Cycles when) {
  request.atomics = &request.batch;
  if (load != nullptr) {
    request.fill = &new_fill();
    request.fill->add(*load, lanes);
  }
  drop(request.line);
  if (!request.batch.is_wait()) {
    request.note = stores_.start();
  }
  port_.send(request, when);
}

template <class Serve>
void L1Cache::end_fill(Fill& fill, Serve serve) {
  for (const auto& [load, lanes] : fill.waiters) {
    serve(*load, lanes);
    if (--load->fills_awaited == 0) {
      on_arrival(*load);
    }
  }
  fill.waiters.clear();
  fills_.give_back(fill);
}

// A slot from before an invalidation is harmless to fill: it is cleared before its next use.
void L1Cache::finish_load(Request& request) {
  if (const auto [slot, place] = std::bit_cast<ReadNote>(request.note); place < lines_.size()) {
    const auto kept =
        static_cast<SectorMask>(request.sectors & lines_[place].with(request.fill->number));
    lines_[place].set(kept, Line::kValid);
    isa::for_each_bit(request.moves_data ? kept : 0U, [&, into = slot](std::size_t sector) {
      std::memcpy(&data_[into].bytes[sector * kSectorBytes], &request.data[sector * kSectorBytes],
                  kSectorBytes);
    });
  }
  end_fill(*request.fill, [&](const PendingLoad& load, isa::LaneMask lanes) {
    load.deliver(lanes, request.line, request.data, request.answered_by);
  });
}

void L1Cache::finish_atomics(Request& request, Cycles cycle) {
  if (request.batch.is_wait()) {
    // Other warps may have fetched it while the answer was held back, also into the parts below.
    drop(request.line);
    invalidated_ = std::max(invalidated_, cycle);
  } else {
    stores_.finish(request.note);
  }
  if (request.fill != nullptr) {
    end_fill(*request.fill, [&](const PendingLoad& load, isa::LaneMask /*lanes*/) {
      load.deliver(request.batch);
    });
  }
}

}  // namespace weft
