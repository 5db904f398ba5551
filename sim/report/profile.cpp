#include "sim/report/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/core/value_text.h"
#include "sim/report/stall_reasons.h"

namespace weft {
namespace {

constexpr double kBytesInSector = 32;
constexpr std::size_t kMostStallsShown = 4;
constexpr const char* kIssuing = "issuing";

std::vector<TransferUse> transfers_of(const Activity& activity, GpuId gpu) {
  const std::vector<LinkRecord> links = links_of(activity, gpu);
  std::vector<TransferUse> transfers;
  const auto add = [&](const char* direction, const LinkRecord& link, auto is_wanted) {
    std::vector<Interval> times;
    Bytes moved;
    for (const CopyRecord& copy : activity.copies) {
      if (copy.when && is_wanted(copy)) {
        times.push_back(*copy.when);
        moved += copy.size;
      }
    }
    if (const Time taken = covered_time(times); taken != Time{}) {
      transfers.push_back({direction,
                           {static_cast<double>(moved.count()) / seconds(taken),
                            static_cast<double>(link.rate.count())}});
    }
  };
  if (!links.empty()) {
    add("up", links.front(), [&](auto& copy) { return !copy.from && copy.to == gpu; });
    add("down", links.front(), [&](auto& copy) { return copy.from == gpu && !copy.to; });
    add("to peers", links.back(),
        [&](auto& copy) { return copy.from == gpu && copy.to && copy.to != gpu; });
  }
  return transfers;
}

std::optional<KernelProfile> kernels_of(const Activity& activity, GpuId gpu) {
  const std::string owner = place_name(gpu) + ".";
  const auto count = [&](const char* name) {
    const auto found = activity.counters.find(owner + name);
    return found == activity.counters.end() ? 0 : static_cast<double>(found->second);
  };
  const GpuRecord& record = activity.gpus.at(index_of(gpu));
  const double time = seconds(record.computing);
  double warp_cycles = count("sm.warp_instructions");
  if (time == 0 || warp_cycles == 0) {
    return std::nullopt;
  }
  KernelProfile profile;
  profile.requested_rate = count("lsu.requested_bytes") / time;
  const double dram_bytes =
      count("dram.read_bytes") + count("dram.written_bytes") - count("dram.copy_bytes");
  profile.dram = {std::max(0.0, dram_bytes) / time, static_cast<double>(record.peaks.dram.count())};
  profile.used_sectors = count("lsu.requested_bytes") / kBytesInSector;
  profile.touched_sectors = count("l1.load_sectors") + count("l1.store_sectors");
  // Parts below the L1 answer some of its reads, and make others.
  const bool has_parts = activity.counters.contains(owner + "crossbar.read_sectors");
  profile.fetched_sectors = count(has_parts ? "crossbar.read_sectors" : "l1.fetched_sectors") +
                            count("l1.written_sectors");
  const auto hertz = static_cast<double>(record.peaks.clock.count());
  profile.l2 = {kBytesInSector * profile.fetched_sectors / time, hertz * record.peaks.l2_width};
  profile.instructions = {warp_cycles / time, hertz * record.peaks.issue_slots};
  const auto hit_rate = [&](const char* misses, const char* reads) {
    // A part in a cache's place has no counter of misses that is known here.
    return count(reads) == 0 || !activity.counters.contains(owner + misses)
               ? std::nullopt
               : std::optional{std::max(0.0, 1 - count(misses) / count(reads))};
  };
  profile.l1_hit_rate = hit_rate("l1.fetched_sectors", "l1.load_sectors");
  profile.l2_hit_rate = hit_rate("l2.read_misses", "l2.read_sectors");

  // In each cycle, a resident warp either issues or has exactly one reason not to.
  profile.stalls.push_back({kIssuing, warp_cycles});
  const std::string stall = owner + "stall.";
  for (auto entry = activity.counters.lower_bound(stall);
       entry != activity.counters.end() && entry->first.starts_with(stall); ++entry) {
    profile.stalls.push_back(
        {entry->first.substr(stall.size()), static_cast<double>(entry->second)});
    warp_cycles += profile.stalls.back().share;
  }
  for (StallShare& one : profile.stalls) {
    one.share /= warp_cycles;
  }
  std::stable_sort(profile.stalls.begin(), profile.stalls.end(),
                   [](auto& a, auto& b) { return a.share > b.share; });
  profile.occupancy =
      warp_cycles / (time * hertz * static_cast<double>(record.peaks.resident_warps));
  return profile;
}

std::string rate_text(double bytes_a_second) {
  return brief(Bandwidth{static_cast<std::uint64_t>(std::round(bytes_a_second))});
}

std::string rate_text(const RateAndPeak& speed) {
  return fmt::format("{} ({:.0f}% of {})", rate_text(speed.rate), 100 * speed.rate / speed.peak,
                     rate_text(speed.peak));
}

std::string warps_text(const KernelProfile& kernels) {
  std::vector<std::string> stalls;
  for (const StallShare& one : kernels.stalls) {
    if (stalls.size() < kMostStallsShown && one.share >= 0.01) {
      stalls.push_back(fmt::format("{} {:.0f}%", one.reason, 100 * one.share));
    }
  }
  return fmt::format("occupancy {:.0f}%; their cycles: {}", 100 * kernels.occupancy,
                     fmt::join(stalls, ", "));
}

}  // namespace

std::vector<LinkRecord> links_of(const Activity& activity, GpuId gpu) {
  const std::string name = place_name(gpu);
  std::vector<LinkRecord> links;
  std::copy_if(activity.links.begin(), activity.links.end(), std::back_inserter(links),
               [&](const LinkRecord& link) { return link.from == name || link.to == name; });
  std::stable_sort(links.begin(), links.end(), [](auto& a, auto& b) { return a.rate < b.rate; });
  return links;
}

GpuProfile profile_of(const Activity& activity, GpuId gpu) {
  const Time duration = std::max(1_ps, activity.duration.value_or(Time{}));
  return {activity.gpus.at(index_of(gpu)).computing / duration, transfers_of(activity, gpu),
          kernels_of(activity, gpu)};
}

GpuId busiest_gpu(const Activity& activity) {
  return static_cast<GpuId>(std::ranges::max_element(activity.gpus, {}, &GpuRecord::computing) -
                            activity.gpus.begin());
}

std::string_view meaning_of_stall(std::string_view reason) {
  for (const CounterInfo& counter : stall::kAll) {
    if (counter.name.substr(stall::kPrefix.size()) == reason) {
      return counter.description;
    }
  }
  return reason == kIssuing ? "It did not wait, but issued an instruction" : "";
}

std::vector<std::pair<std::string, std::string>> profile_lines(const Activity& activity) {
  const GpuId gpu = busiest_gpu(activity);
  const GpuProfile profile = profile_of(activity, gpu);
  const std::string whose = activity.gpus.size() > 1 ? place_name(gpu) + ": " : "";
  std::vector<std::pair<std::string, std::string>> lines;
  if (!profile.transfers.empty()) {
    std::vector<std::string> directions;
    for (const TransferUse& transfer : profile.transfers) {
      directions.push_back(fmt::format("{} {}", transfer.direction, rate_text(transfer.speed)));
    }
    lines.emplace_back("Transfers", fmt::format("{}{}", whose, fmt::join(directions, ", ")));
  }
  if (const auto& kernels = profile.kernels) {
    lines.emplace_back("Memory",
                       fmt::format("{}threads move {}, and DRAM {}", whose,
                                   rate_text(kernels->requested_rate), rate_text(kernels->dram)));
    lines.emplace_back("Sectors",
                       fmt::format("{}{} used, {} touched, {} fetched or written through", whose,
                                   brief(kernels->used_sectors), brief(kernels->touched_sectors),
                                   brief(kernels->fetched_sectors)));
    lines.emplace_back("Warps", whose + warps_text(*kernels));
  }
  return lines;
}

}  // namespace weft
