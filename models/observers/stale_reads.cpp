#include "models/observers/stale_reads.h"

#include <fmt/format.h>

#include "models/memory/remote/remote_cache.h"
#include "sim/core/value_text.h"
#include "sim/memory/host_bytes.h"
#include "sim/runtime/activity.h"

namespace weft {
namespace {

constexpr std::size_t kMostCases = 16;

/// A line of memory as it was before some accesses. It is shorter at the end of a host's buffer.
class EarlierLine {
 public:
  EarlierLine(AddressSpace& memory, Address line, AccessSorter::Later later) {
    const std::span<std::byte> there = is_gpu_address(line)
                                           ? std::span{memory.at(line), kLineBytes}
                                           : memory.host_bytes(line, Bytes{kLineBytes});
    size_ = there.size();
    if (size_ != 0) {
      read_from_host(Address::of(there.data()), std::span{bytes_}.first(size_));
    }
    std::for_each(later.rbegin(), later.rend(), [this](const AccessSorter::Entry& entry) {
      const AccessSorter::Access* access = entry.access;
      if (access->event.replaced != nullptr) {
        access->event.bytes.copy(access->replaced.data(), bytes_.data());
      }
    });
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  std::byte operator[](unsigned offset) const { return bytes_[offset]; }

 private:
  LineData bytes_{};
  std::size_t size_;
};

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

constexpr auto kFoundAt = [](const auto& one) {
  return std::tuple{one.found, one.reader.gpu, one.reader.sm, one.address, one.reader.time};
};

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
  if (access.data != nullptr ||
      (access.stage == AccessEvent::Stage::Issue && access.kind == AccessKind::Atomic)) {
    sorter_.add(access);
  }
}

void StaleReads::on_pause(Time settled) {
  sorter_.hand_on(settled, [this](unsigned index, const Access& access, AccessSorter::Later later) {
    const AccessEvent& event = access.event;
    Share& share = shares_[index];
    std::vector<Store>& stores = share.stores[line_number(event.line)];
    if (event.stage == AccessEvent::Stage::Issue) {
      stores.push_back({event.store, event.site, event.bytes, access.data, Time::never(),
                        event.data != nullptr});
    } else if (event.stage == AccessEvent::Stage::Effect) {
      note_effect(access, stores);
    } else if (const auto found = check_load(access, stores, later)) {
      share.cases.add(*found);
    }
  });
}

void StaleReads::note_effect(const Access& write, std::vector<Store>& stores) {
  const AccessEvent& event = write.event;
  if (!event.store.is_of_an_sm()) {
    stores.push_back({event.store, {.time = event.time}, event.bytes, {}});
  }
  for (Store& store : stores) {
    if (store.arrival != Time::never()) {
      store.bytes.remove(event.bytes);
    } else if (event.store.follows(store.id)) {
      store.arrival = event.time;
      store.has_data = true;
      ByteMask written = store.bytes;
      written.keep(event.bytes);
      written.copy(write.data.data(), store.data.data());
    }
  }
  std::erase_if(stores, [](const Store& store) { return store.bytes.touched_sectors() == 0; });
}

std::optional<StaleReads::Case> StaleReads::check_load(const Access& load,
                                                       std::span<const Store> stores,
                                                       AccessSorter::Later later) const {
  const AccessEvent& event = load.event;
  const AccessSite& site = event.site;
  const LineData& served = load.data;
  std::optional<EarlierLine> earlier;
  const auto memory = [&]() -> const EarlierLine& {
    return earlier ? *earlier : earlier.emplace(surroundings_.memory, event.line, later);
  };
  const auto case_at = [&](unsigned at, std::optional<AccessSite> writer, std::byte latest,
                           Culprit culprit) {
    return Case{site,   writer,  event.line + Bytes{at},         served[at],
                latest, culprit, std::string(event.answered_by), event.time};
  };
  // What an SM has stored itself may be newer in its L1 than anywhere else.
  ByteMask foreign = event.bytes;
  for (const Store& store : stores) {
    if (is_same_sm(store.site, site) && store.arrival > site.time) {
      foreign.remove(store.bytes);
    }
  }
  for (const Store& store : stores) {
    if (!store.has_data || is_same_sm(store.site, site) || store.site.time >= site.time) {
      continue;
    }
    ByteMask common = foreign;
    common.keep(store.bytes);
    const auto offset = first_byte_where(common, [&](unsigned at) {
      // The host may have written over it since, unseen.
      return store.data[at] != served[at] &&
             (store.arrival == Time::never() || memory()[at] == store.data[at]);
    });
    if (offset) {
      return case_at(*offset, store.site, store.data[*offset],
                     store.arrival < site.time ? Culprit::Cache : Culprit::Route);
    }
  }
  if (is_gpu_address(event.line)) {
    return std::nullopt;
  }
  // The host's own stores pass nothing that could note them, so they show as bytes that no known
  // store accounts for.
  const auto offset = first_byte_where(foreign, [&](unsigned at) {
    return at < memory().size() && memory()[at] != served[at] &&
           std::ranges::none_of(stores, [&](const Store& store) {
             return store.bytes.has(at) && store.data[at] == memory()[at];
           });
  });
  return offset ? std::optional{case_at(*offset, std::nullopt, memory()[*offset], Culprit::Cache)}
                : std::nullopt;
}

void StaleReads::Cases::add(const Case& found) {
  const auto [entry, is_new] = cases_.try_emplace(
      {found.reader.instruction, found.writer ? found.writer->instruction : nullptr, found.culprit,
       found.culprit == Culprit::Cache ? found.answered_by : ""},
      found);
  if (Case& known = entry->second; !is_new) {
    const std::uint64_t loads = known.loads + found.loads;
    if (kFoundAt(found) < kFoundAt(known)) {
      known = found;
    }
    known.loads = loads;
  }
}

void StaleReads::Cases::add(const Cases& others) {
  for (const auto& [key, found] : others.cases_) {
    add(found);
  }
}

std::vector<StaleReads::Case> StaleReads::Cases::in_order() const {
  std::vector<Case> all;
  for (const auto& [key, found] : cases_) {
    all.push_back(found);
  }
  std::ranges::stable_sort(all, {}, kFoundAt);
  all.resize(std::min(all.size(), kMostCases));
  return all;
}

void StaleReads::report(Activity& activity) const {
  Cases all;
  for (const Share& share : shares_) {
    all.add(share.cases);
  }
  for (const Case& found : all.in_order()) {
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
