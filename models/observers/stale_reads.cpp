#include "models/observers/stale_reads.h"

#include <fmt/format.h>

#include "models/memory/remote/remote_cache.h"
#include "sim/core/value_text.h"
#include "sim/memory/host_bytes.h"
#include "sim/runtime/activity.h"

namespace weft {
namespace {

constexpr std::size_t kMostCases = 16;

/// It may lie in another process.
std::byte byte_at(const std::byte* place) {
  std::byte byte{};
  read_from_host(Address::of(place), {&byte, 1});
  return byte;
}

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

std::string cache_text(const AccessSite& reader, std::string_view answered_by) {
  const std::string gpu = place_name(reader.gpu);
  if (answered_by.empty()) {
    return fmt::format("the L1 of SM {} on {}", reader.sm, gpu);
  }
  return answered_by == RemoteCache::kLabel
             ? fmt::format("the L2 of {}, which caches remote data,", gpu)
             : fmt::format("the part {} of {}", answered_by, gpu);
}

}  // namespace

void StaleReads::on_access(const AccessEvent& access) {
  const bool has_data = access.data != nullptr;
  if (access.stage == AccessEvent::Stage::Issue) {
    if (has_data || access.kind == AccessKind::Atomic) {
      note_issue(access);
    }
  } else if (has_data) {
    access.stage == AccessEvent::Stage::Effect ? note_effect(access) : check_load(access);
  }
}

void StaleReads::note_issue(const AccessEvent& store) {
  Store& noted = stores_[line_number(store.line)].emplace_back(
      Store{store.store, store.site, store.bytes, {}, Time::never(), store.data != nullptr});
  if (noted.has_data) {
    store.bytes.copy(store.data, noted.data.data());
  }
}

void StaleReads::note_effect(const AccessEvent& write) {
  std::vector<Store>& stores = stores_[line_number(write.line)];
  if (!write.store.is_of_an_sm()) {
    stores.push_back({write.store, {.time = write.time}, write.bytes, {}});
  }
  for (Store& store : stores) {
    if (store.arrival != Time::never()) {
      store.bytes.remove(write.bytes);
    } else if (write.store.follows(store.id)) {
      store.arrival = write.time;
      store.has_data = true;
      store.bytes.copy(write.data, store.data.data());
    }
  }
  std::erase_if(stores, [](const Store& store) { return store.bytes.touched_sectors() == 0; });
}

void StaleReads::check_load(const AccessEvent& load) {
  const AccessSite& site = load.site;
  const Address line = load.line;
  const std::byte* served = load.data;
  const std::vector<Store>& stores = stores_[line_number(line)];
  // What an SM has stored itself may be newer in its L1 than anywhere else.
  ByteMask foreign = load.bytes;
  for (const Store& store : stores) {
    if (is_same_sm(store.site, site) && store.arrival > site.time) {
      foreign.remove(store.bytes);
    }
  }
  for (const Store& store : stores) {
    if (!store.has_data || is_same_sm(store.site, site) || store.site.time >= site.time) {
      continue;
    }
    const auto offset = first_byte_where(foreign, [&](unsigned at) {
      // The host may have written over it since, unseen.
      return store.bytes.has(at) && store.data[at] != served[at] &&
             (store.arrival == Time::never() ||
              byte_at(surroundings_.memory.at(line + Bytes{at})) == store.data[at]);
    });
    if (offset) {
      add({site, store.site, line + Bytes{*offset}, served[*offset], store.data[*offset],
           store.arrival < site.time ? Culprit::Cache : Culprit::Route,
           std::string(load.answered_by)});
      return;
    }
  }
  if (!is_gpu_address(line)) {
    check_against_host(
        {site, std::nullopt, line, {}, {}, Culprit::Cache, std::string(load.answered_by)}, foreign,
        served, stores);
  }
}

// The host's own stores pass nothing that could note them, so they show as bytes that no known
// store accounts for.
void StaleReads::check_against_host(Case found, const ByteMask& wanted, const std::byte* served,
                                    const std::vector<Store>& stores) {
  BorrowedLine line(surroundings_.memory.host_bytes(found.address, Bytes{kLineBytes}));
  const std::span<const std::byte> memory = line.bytes();
  const auto offset = first_byte_where(wanted, [&](unsigned at) {
    return at < memory.size() && memory[at] != served[at] &&
           std::none_of(stores.begin(), stores.end(), [&](auto& store) {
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
                      one.culprit, one.culprit == Culprit::Cache ? one.answered_by : ""};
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

void StaleReads::report(Activity& activity) const {
  for (const Case& found : cases_) {
    activity.findings.push_back(
        {"stale-read",
         fmt::format(
             "stale read at {:#x} (memory of {}): the byte was {:#04x}, but the latest store has "
             "{:#04x}; {} such load(s)\n  reader: {}\n  writer: {}\n{}",
             found.address.value(),
             place_name(allocated_on(surroundings_.memory.present_frame(found.address))),
             std::to_integer<unsigned>(found.got), std::to_integer<unsigned>(found.latest),
             found.loads, site_text(found.reader, run_start_),
             found.writer ? site_text(*found.writer, run_start_) : "the host, before the load",
             cause_and_cure(found))});
  }
}

std::string StaleReads::cause_and_cure(const Case& found) const {
  const AccessSite& reader = found.reader;
  const bool is_copy = found.writer && found.writer->kernel == nullptr;
  const char* fence =
      found.writer && !is_copy && found.writer->gpu == reader.gpu &&
              allocated_on(surroundings_.memory.present_frame(found.address)) == reader.gpu
          ? "__threadfence()"
          : "__threadfence_system()";
  if (found.culprit == Culprit::Route) {
    return fmt::format(
        "  cause: the store was still on its way, through {}\n  cure: the writer needs {} between "
        "the data and its flag, or a release store for the flag",
        surroundings_.slowest_hop(found.writer->gpu,
                                  surroundings_.memory.present_frame(found.address)),
        fence);
  }
  return fmt::format(
      "  cause: {} served an old copy\n  cure: the reader needs {} between seeing the flag and "
      "reading the data, or an acquire load for the flag, or volatile loads for the data",
      cache_text(reader, found.answered_by), fence);
}

}  // namespace weft
