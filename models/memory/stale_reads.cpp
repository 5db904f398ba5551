#include "models/memory/stale_reads.h"

#include <fmt/format.h>

#include "models/base/simulation.h"
#include "sim/core/value_text.h"
#include "sim/runtime/activity.h"

namespace weft {
namespace {

constexpr std::size_t kMostCases = 16;

template <class Differs>
std::optional<unsigned> first_byte_where(const ByteMask& wanted, Differs differs) {
  if (wanted.touched_sectors() == 0) {
    return std::nullopt;
  }
  for (auto [offset, end] = wanted.bounds(); offset < end; ++offset) {
    if (wanted.has(offset) && differs(offset)) {
      return offset;
    }
  }
  return std::nullopt;
}

bool is_same_sm(const AccessSite& a, const AccessSite& b) {
  return a.kernel != nullptr && a.gpu == b.gpu && a.sm == b.sm;
}

std::string site_text(const AccessSite& site, Time start) {
  const std::string time = brief(std::max(site.time, start) - start);
  return site.kernel == nullptr ? fmt::format("a copy, at {}", time)
                                : fmt::format("{}, SM {}, at {}: {}", place_name(site.gpu), site.sm,
                                              time, site.kernel->describe(*site.instruction));
}

}  // namespace

StoreTicket StaleReads::store_issued(const AccessSite& site, const MemoryRequest& request) {
  const StoreTicket ticket{++tickets_};
  std::vector<Store>& stores = stores_[line_number(request.line)];
  if (request.ticket !=
      StoreTicket::None) {  // It has joined an earlier store, and stands for both.
    std::erase_if(stores, [&](const Store& store) { return store.ticket == request.ticket; });
  }
  stores.push_back({ticket, site, request.written, request.data, Time::never(), request.is_write});
  return ticket;
}

void StaleReads::store_arrived(const MemoryRequest& request, const std::byte* line) {
  std::vector<Store>& stores = stores_[line_number(request.line)];
  const Time now = Simulation::now();
  if (request.ticket == StoreTicket::None) {
    stores.push_back({request.ticket, {.time = now}, request.written, {}});
  }
  for (Store& store : stores) {
    if (store.arrival != Time::never()) {
      store.bytes.remove(request.written);
    } else if (store.ticket == request.ticket) {
      store.arrival = now;
      store.has_data = true;
      store.bytes.copy(line, store.data.data());
    }
  }
  std::erase_if(stores, [](const Store& store) { return store.bytes.touched_sectors() == 0; });
}

void StaleReads::check_load(const AccessSite& site, Address line, const ByteMask& wanted,
                            const LineData& served, bool from_remote_cache) {
  const std::vector<Store>& stores = stores_[line_number(line)];
  // What an SM has stored itself may be newer in its L1 than anywhere else.
  ByteMask foreign = wanted;
  for (const Store& store : stores) {
    if (is_same_sm(store.site, site) && store.arrival > site.time) {
      foreign.remove(store.bytes);
    }
  }
  const Culprit cache = from_remote_cache ? Culprit::RemoteCache : Culprit::L1;
  for (const Store& store : stores) {
    if (!store.has_data || is_same_sm(store.site, site) || store.site.time >= site.time) {
      continue;
    }
    const auto offset = first_byte_where(foreign, [&](unsigned at) {
      // The host may have written over it since, unseen.
      return store.bytes.has(at) && store.data[at] != served[at] &&
             (store.arrival == Time::never() ||
              *surroundings_.memory.at(line + Bytes{at}) == store.data[at]);
    });
    if (offset) {
      add({site, store.site, line + Bytes{*offset}, served[*offset], store.data[*offset],
           store.arrival < site.time ? cache : Culprit::Route});
      return;
    }
  }
  if (!owner_of(line)) {
    check_against_host({site, std::nullopt, line, {}, {}, cache}, foreign, served, stores);
  }
}

// The host's own stores pass nothing that could note them, so they show as bytes that no known
// store accounts for.
void StaleReads::check_against_host(Case found, const ByteMask& wanted, const LineData& served,
                                    const std::vector<Store>& stores) {
  const auto memory = surroundings_.memory.host.bytes_at(found.address, Bytes{kLineBytes});
  const auto offset = first_byte_where(wanted, [&](unsigned at) {
    return memory[at] != served[at] && std::none_of(stores.begin(), stores.end(), [&](auto& store) {
             return store.bytes.has(at) && store.data[at] == memory[at];
           });
  });
  if (offset) {
    found.address = found.address + Bytes{*offset};
    found.got = served[*offset];
    found.latest = memory[*offset];
    add(found);
  }
}

void StaleReads::add(const Case& found) {
  const auto key_of = [](const Case& one) {
    return std::tuple{one.reader.instruction, one.writer ? one.writer->instruction : nullptr,
                      one.culprit};
  };
  auto known = std::find_if(cases_.begin(), cases_.end(),
                            [&](const Case& other) { return key_of(other) == key_of(found); });
  if (known == cases_.end() && cases_.size() < kMostCases) {
    known = cases_.insert(known, found);
  }
  if (known != cases_.end()) {
    ++known->loads;
  }
}

std::vector<std::string> StaleReads::messages(Time start) const {
  std::vector<std::string> messages;
  for (const Case& found : cases_) {
    messages.push_back(fmt::format(
        "stale read at {:#x} (memory of {}): the byte was {:#04x}, but the latest store has "
        "{:#04x}; {} such load(s)\n  reader: {}\n  writer: {}\n{}",
        found.address.value(), place_name(owner_of(found.address)),
        std::to_integer<unsigned>(found.got), std::to_integer<unsigned>(found.latest), found.loads,
        site_text(found.reader, start),
        found.writer ? site_text(*found.writer, start) : "the host, before the load",
        cause_and_cure(found)));
  }
  return messages;
}

std::string StaleReads::cause_and_cure(const Case& found) const {
  const AccessSite& reader = found.reader;
  const bool is_copy = found.writer && found.writer->kernel == nullptr;
  const char* fence = found.writer && !is_copy && found.writer->gpu == reader.gpu &&
                              owner_of(found.address) == reader.gpu
                          ? "__threadfence()"
                          : "__threadfence_system()";
  if (found.culprit == Culprit::Route) {
    return fmt::format(
        "  cause: the store was still on its way, through {}\n  cure: the writer needs {} between "
        "the data and its flag, or a release store for the flag",
        surroundings_.slowest_hop(found.writer->gpu, found.address), fence);
  }
  return fmt::format(
      "  cause: {} served an old copy\n  cure: the reader needs {} between seeing the flag and "
      "reading the data, or an acquire load for the flag, or volatile loads for the data",
      found.culprit == Culprit::L1
          ? fmt::format("the L1 of SM {} on {}", reader.sm, place_name(reader.gpu))
          : fmt::format("the L2 of {}, which caches remote data,", place_name(reader.gpu)),
      fence);
}

}  // namespace weft
