#include "models/memory/l1/l1_cache.h"

#include <cstring>

#include "sim/core/schema.h"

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

unsigned offset_of(const isa::MemoryAccess& access, unsigned lane) {
  return static_cast<unsigned>(access.addresses[lane] % kLineBytes);
}

ByteMask bytes_in(const isa::MemoryAccess& access, isa::LaneMask lanes) {
  ByteMask bytes;
  isa::for_each_lane(lanes,
                     [&](unsigned lane) { bytes.add(offset_of(access, lane), access.bytes); });
  return bytes;
}

}  // namespace

void L1Cache::Params::describe(Schema& schema) {
  schema.number("size", size, {128_B, 16_MiB},
                "The array that the L1 and shared memory split between them");
  schema.number("ways", ways, {1, 1024}, "Lines of 128 bytes in a set");
  schema.number("latency", latency, {1_cycles, 100'000_cycles},
                "From a load that hits to the instruction that uses it");
  schema.number("tag_banks", tag_banks, {1, kMostTagBanks},
                "Lines that can be looked up in one cycle, if they fall in different banks");
  schema.number("requests", requests, {1, 65536},
                "Requests to the L2 that may be outstanding before memory instructions stall");
  schema.number("merge_window", merge_window, {0_cycles, 1000_cycles},
                "Idle cycles for which a store of several sectors waits for the next to its line");
  schema.number("merge_lines", merge_lines, {1, 1024}, "Stores that can wait like that at once");
  schema.number("backlog", backlog, {0_cycles, 100'000_cycles},
                "For which requests may queue at the SM's port before the memory pipeline stalls");
  policies.mapping.describe(schema, "mapping", "Spreads lines over the sets");
  policies.replacement.describe(schema, "replacement", "Picks the line that a full set gives up");
}

L1Cache::L1Cache(Clocked& owner, const Params& params, const Crossbar::Params& crossbar,
                 SourceId port, LoadArrived on_arrival)
    : replies(owner),
      params_(params),
      port_(port),
      on_arrival_(std::move(on_arrival)),
      way_in_(kSectorBytes / crossbar.read_width),
      way_out_(kSectorBytes / crossbar.write_width),
      tags_(params.policies),
      load_sectors_(owner.counters(), {"l1.load_sectors", "sectors", "Asked for by loads",
                                       "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum + "
                                       "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum"}),
      fetched_sectors_(owner.counters(), {"l1.fetched_sectors", "sectors", "Fetched from the L2",
                                          "l1tex__m_xbar2l1tex_read_sectors_mem_lg_op_ld.sum"}),
      store_sectors_(owner.counters(), {"l1.store_sectors", "sectors", "Touched by stores",
                                        "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum + "
                                        "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum"}),
      written_sectors_(owner.counters(),
                       {"l1.written_sectors", "sectors", "Written through, after merging",
                        "l1tex__m_l1tex2xbar_write_sectors_mem_lg_op_st.sum"}) {
  give_to_shared(0_B, {});
}

void L1Cache::load(const LineAccess& part, PendingLoad& load, Cycles when) {
  load_sectors_.add(count_of(part.sectors));
  if (stale_reads_ != nullptr) {
    load.site = site_;
  }
  const CacheTags::Slot slot = claim(part.line);
  Line& line = lines_[slot];
  if (const auto hits = static_cast<SectorMask>(part.sectors & line.valid); hits != 0) {
    deliver(load, lanes_in(hits, part, load), part.line, data_[slot], false);
  }
  const auto filled_by = [&](SectorMask among, const Fill* fill) {
    unsigned sectors = 0;
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      sectors |= static_cast<unsigned>(line.fills[sector] == fill) << sector;
    }
    return static_cast<SectorMask>(sectors & among);
  };
  auto awaited = static_cast<SectorMask>(part.sectors & ~line.valid);
  if (awaited == 0) {
    return;
  }
  if (const SectorMask missing = filled_by(awaited, nullptr); missing != 0) {
    Request& request = fetch(part.line, missing, load, when);
    request.slot = slot;
    request.fresh_since = invalidated_;
    isa::for_each_bit(missing, [&](unsigned sector) { line.fills[sector] = request.fill; });
  }
  while (awaited != 0) {
    Fill* fill = line.fills[static_cast<unsigned>(std::countr_zero(awaited))];
    const SectorMask sectors = filled_by(awaited, fill);
    fill->add(load, lanes_in(sectors, part, load));
    awaited ^= sectors;
  }
}

void L1Cache::load_past(const LineAccess& part, PendingLoad& load, Cycles when) {
  load_sectors_.add(count_of(part.sectors));
  load.site.kernel = nullptr;
  drop(part.line);
  fetch(part.line, part.sectors, load, when).fill->add(load, part.lanes);
}

void L1Cache::store(const LineAccess& part, const isa::MemoryAccess& access, bool allocate,
                    Cycles when) {
  store_sectors_.add(count_of(part.sectors));
  auto* held = static_cast<Request*>(held_.take(part.line));
  Request& request = held != nullptr ? *held : new_request(part.line, 0, access.data != nullptr);
  if (held == nullptr) {
    request.is_write = true;
    request.written = {};
    number(request);
  }
  const ByteMask written = bytes_in(access, part.lanes);
  request.sectors |= part.sectors;
  request.written.add(written);
  if (request.moves_data) {
    access.store(part.lanes, [&](unsigned lane) { return &request.data[offset_of(access, lane)]; });
  }

  std::optional<CacheTags::Slot> slot;
  if (allocate) {
    slot = claim(part.line);
    lines_[*slot].valid |= written.whole_sectors();
  } else if (!is_empty_) {
    slot = tags_.find(line_number(part.line));
  }
  if (slot) {
    written.copy(request.data.data(), data_[*slot].data());
    isa::for_each_bit(part.sectors, [&](unsigned i) { lines_[*slot].fills[i] = nullptr; });
  }

  report(request);
  if (params_.merge_window != 0_cycles && count_of(request.sectors) > 1) {
    if (held_.size() == params_.merge_lines) {
      send(held_.take_oldest(), when);
    }
    held_.hold(request, when + params_.merge_window);
  } else {
    send(request, when);
  }
}

void L1Cache::send_stores_held_until(Cycles cycle) {
  held_.take_until(cycle, [&](MemoryRequest& store, Cycles departure) { send(store, departure); });
}

void L1Cache::send_held_stores(Cycles when) {
  held_.take_until(Cycles::never(), [&](MemoryRequest& store, Cycles) { send(store, when); });
}

void L1Cache::atomic(const LineAccess& part, const isa::MemoryAccess& access, PendingLoad* load,
                     Cycles when) {
  Request& request = new_request(part.line, part.sectors, access.data != nullptr);
  request.written = bytes_in(access, part.lanes);
  request.atomics = &request.batch;
  request.batch.operation = access.atomic;
  request.batch.items.clear();
  isa::for_each_bit(part.lanes, [&](unsigned lane) {
    request.batch.items.push_back(
        {lane, offset_of(access, lane),
         request.moves_data ? access.atomic_operands(lane) : isa::AtomicOperands{}});
  });
  if (load != nullptr) {
    request.fill = &fills_.take();
    request.fill->add(*load, part.lanes);
  }
  drop(part.line);
  if (!request.batch.is_wait()) {
    number(request);
    report(request);
  }
  send(request, when);
}

void L1Cache::invalidate(Cycles cycle) {
  is_empty_ = true;
  invalidated_ = std::max(invalidated_, cycle);
}

void L1Cache::give_to_shared(Bytes shared, Cycles cycle) {
  const Bytes own = params_.size - std::min(params_.size, shared);
  sets_ = std::max(1U, static_cast<unsigned>(own.count() / kLineBytes / params_.ways));
  invalidate(cycle);
}

// In stages, so that the host's misses overlap. Each follows the pointers that the last has loaded.
void L1Cache::prefetch_replies(Cycles end) {
  std::array<const Request*, 64> requests_due;
  std::size_t count = 0;
  for (const auto& entry : replies.upcoming()) {
    if (entry.arrival >= end || count == requests_due.size()) {
      break;
    }
    const auto* request = requests_due[count++] = static_cast<const Request*>(entry.message);
    prefetch(request->line);
    prefetch(request->fill);
  }
  const auto for_each_fill = [&](auto visit) {
    for (const Request* request : std::span{requests_due}.first(count)) {
      if (request->fill != nullptr && request->slot < lines_.size()) {
        visit(*request, request->fill->waiters);
      }
    }
  };
  for_each_fill([&](const Request& request, const auto& waiters) {
    prefetch(waiters.front());
    prefetch(waiters.back());
    prefetch(lines_[request.slot]);
    if (request.moves_data) {
      prefetch(request.data);
      prefetch(data_[request.slot]);
    }
  });
  for_each_fill([](const Request& /*request*/, const auto& waiters) {
    for (const Fill::Waiter& waiter : waiters) {
      prefetch(waiter.load->target);
    }
  });
}

void L1Cache::take_reply() {
  const Cycles when = next_reply();
  auto& request = static_cast<Request&>(*replies.pop());
  way_in_.take(when, request.is_write ? 0 : count_of(request.sectors));
  if (request.is_write) {
    finish_store(request);
  } else if (request.atomics != nullptr) {
    finish_atomics(request);
  } else {
    finish_load(request);
  }
  outstanding_.give_back(request);
}

CacheTags::Slot L1Cache::claim(Address line) {
  if (std::exchange(is_empty_, false)) {
    tags_.reset(sets_, params_.ways);
    // They never shrink, since a fill on its way may name any slot.
    lines_.resize(std::max(lines_.size(), tags_.slots()));
    data_.resize(lines_.size());
  }
  const auto [slot, hit] = tags_.use(line_number(line));
  if (!hit) {
    lines_[slot] = {};
  }
  return slot;
}

void L1Cache::drop(Address line) {
  if (const auto slot = is_empty_ ? std::nullopt : tags_.find(line_number(line))) {
    lines_[*slot] = {};
  }
}

L1Cache::Request& L1Cache::new_request(Address line, SectorMask sectors, bool moves_data) {
  Request& request = outstanding_.take();
  request.line = line;
  request.requester = port_;
  request.sectors = sectors;
  request.is_write = false;
  request.moves_data = moves_data;
  request.from_remote_cache = false;
  request.atomics = nullptr;
  request.fresh_since = Cycles::never();
  request.fill = nullptr;
  request.slot = 0;
  return request;
}

L1Cache::Request& L1Cache::fetch(Address line, SectorMask sectors, const PendingLoad& load,
                                 Cycles when) {
  fetched_sectors_.add(count_of(sectors));
  Request& request = new_request(line, sectors, load.target.data != nullptr);
  request.fill = &fills_.take();
  // It queues behind earlier stores, which keeps the SM's accesses to one address in order.
  if (MemoryRequest* store = held_.take(line)) {
    send(*store, when);
  }
  send(request, when);
  return request;
}

template <class Serve>
void L1Cache::end_fill(Fill& fill, Serve serve) {
  for (const auto& [load, lanes] : fill.waiters) {
    serve(*load, lanes);
    if (--load->fills_awaited == 0) {
      on_arrival_(*load);
    }
  }
  fill.waiters.clear();
  fills_.give_back(fill);
}

void L1Cache::number(Request& write) {
  write.store_number = stores_sent();
  write.ticket = StoreTicket::None;
  store_is_done_.push_back(false);
}

void L1Cache::report(Request& write) {
  if (stale_reads_ != nullptr && write.moves_data) {
    write.ticket = stale_reads_->store_issued(site_, write);
  }
}

void L1Cache::send(MemoryRequest& request, Cycles when) {
  written_sectors_.add(request.is_write ? count_of(request.sectors) : 0);
  requests->receive(way_out_.take(when, request.flits()), port_, &request);
}

void L1Cache::deliver(const PendingLoad& load, isa::LaneMask lanes, Address line,
                      const LineData& bytes, bool from_remote_cache) {
  if (load.target.data == nullptr) {
    return;
  }
  load.target.load(lanes, [&](unsigned lane) { return &bytes[load.offsets[lane]]; });
  if (stale_reads_ != nullptr && load.site.kernel != nullptr) {
    ByteMask read;
    isa::for_each_bit(lanes,
                      [&](unsigned lane) { read.add(load.offsets[lane], load.target.bytes); });
    stale_reads_->check_load(load.site, line, read, bytes, from_remote_cache);
  }
}

// A slot from before an invalidation is harmless to fill: it is cleared before its next use.
void L1Cache::finish_load(Request& request) {
  if (request.slot < lines_.size()) {
    Line& line = lines_[request.slot];
    isa::for_each_bit(request.sectors, [&](unsigned sector) {
      if (line.fills[sector] == request.fill) {
        if (const std::size_t offset = std::size_t{sector} * kSectorBytes; request.moves_data) {
          std::memcpy(&data_[request.slot][offset], &request.data[offset], kSectorBytes);
        }
        line.fills[sector] = nullptr;
        line.valid |= static_cast<SectorMask>(1U << sector);
      }
    });
  }
  end_fill(*request.fill, [&](const PendingLoad& load, isa::LaneMask lanes) {
    deliver(load, lanes, request.line, request.data, request.from_remote_cache);
  });
}

void L1Cache::finish_atomics(Request& request) {
  if (request.batch.is_wait()) {
    drop(request.line);  // Other warps may have fetched it while the answer was held back.
  } else {
    finish_store(request);
  }
  if (request.fill == nullptr) {
    return;
  }
  end_fill(*request.fill, [&](const PendingLoad& load, isa::LaneMask /*lanes*/) {
    for (std::size_t i = 0; request.moves_data && i < request.batch.items.size(); ++i) {
      load.target.return_old(request.batch.items[i].lane, request.batch.items[i].old);
    }
  });
}

void L1Cache::finish_store(const Request& request) {
  store_is_done_[request.store_number - stores_done_] = true;
  while (!store_is_done_.empty() && store_is_done_.front()) {
    store_is_done_.pop_front();
    ++stores_done_;
  }
}

}  // namespace weft
