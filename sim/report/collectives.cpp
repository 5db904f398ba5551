#include "sim/report/collectives.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/core/value_text.h"

namespace weft {
namespace {

/// One collective, on all its ranks.
struct Meeting {
  Collective collective;
  std::vector<const KernelRecord*> kernels{};
  bool is_whole = true;
};

/// Ranks make their calls in the same order, so each one's nth of equal collectives is the same.
/// That also holds where a graph launches one again and again, which no number in a note could
/// tell.
std::vector<Meeting> meetings_of(const Activity& activity) {
  std::multimap<std::uint64_t, const KernelRecord*> records;
  for (const KernelRecord& kernel : activity.kernels) {
    records.emplace(kernel.launch, &kernel);
  }
  struct Series {
    std::map<unsigned, std::size_t> seen_of_rank;
    std::vector<std::size_t> meetings;
  };
  std::map<std::pair<std::uint64_t, Collective>, Series> all_series;
  std::vector<Meeting> meetings;
  for (const auto& [launch, note] : activity.collectives) {
    const CollectiveKind kind = note.collective.kind;
    const bool stands_alone = kind == CollectiveKind::Send || kind == CollectiveKind::Receive;
    Series& series = all_series[{note.tag.communicator, note.collective}];
    const std::size_t nth = series.seen_of_rank[stands_alone ? 0 : note.tag.rank]++;
    if (nth == series.meetings.size()) {
      series.meetings.push_back(meetings.size());
      meetings.push_back({note.collective});
    }
    Meeting& meeting = meetings[series.meetings[nth]];
    meeting.is_whole &= records.contains(launch);
    for (auto [record, end] = records.equal_range(launch); record != end; ++record) {
      meeting.is_whole &= record->second->has_ended;
      meeting.kernels.push_back(record->second);
    }
  }
  return meetings;
}

/// When each GPU ran kernels that are no collectives.
class ComputingTimes {
 public:
  explicit ComputingTimes(const Activity& activity) {
    std::set<std::uint64_t> collectives;
    for (const CollectiveLaunch& one : activity.collectives) {
      collectives.insert(one.launch);
    }
    std::multimap<Time, const KernelRecord*> by_start;
    for (const KernelRecord& kernel : activity.kernels) {
      if (kernel.when && !collectives.contains(kernel.launch)) {
        by_start.emplace(kernel.when->start, &kernel);
      }
    }
    for (const auto& [start, kernel] : by_start) {
      std::vector<Interval>& stretches = stretches_[kernel->gpu];
      if (stretches.empty() || stretches.back().end < start) {
        stretches.push_back({start, start});
      }
      stretches.back().end = std::max(stretches.back().end, kernel->when.value().end);
    }
  }

  [[nodiscard]] Time within(GpuId gpu, Interval window) const {
    const auto found = stretches_.find(gpu);
    if (found == stretches_.end()) {
      return {};
    }
    Time sum;
    for (auto stretch = std::ranges::upper_bound(found->second, window.start, {}, &Interval::end);
         stretch != found->second.end() && stretch->start < window.end; ++stretch) {
      sum += std::min(stretch->end, window.end) - std::max(stretch->start, window.start);
    }
    return sum;
  }

 private:
  std::map<GpuId, std::vector<Interval>> stretches_;  ///< Apart from each other, and in order.
};

/// Sums over equal collectives.
class CollectiveSums {
 public:
  void add(const Meeting& meeting, const ComputingTimes& computing) {
    ++count_;
    if (!meeting.kernels.front()->when) {
      return;
    }
    Interval all;
    for (const KernelRecord* kernel : meeting.kernels) {
      all = {std::max(all.start, kernel->when.value().start),
             std::max(all.end, kernel->when.value().end)};
    }
    time_ += all.length();
    for (const KernelRecord* kernel : meeting.kernels) {
      const auto [start, end] = kernel->when.value();
      const Interval together{std::min(all.start, end), end};
      ++kernels_;
      waiting_ += together.start - start;
      together_ += together.length();
      overlapped_ += computing.within(kernel->gpu, together);
    }
  }

  [[nodiscard]] CollectiveGroup group_of(const Collective& collective) const {
    if (time_ == Time{}) {
      return {collective, count_};
    }
    const auto mean = [](Time sum, std::uint64_t count) {
      return Time{sum.count() / static_cast<std::int64_t>(count)};
    };
    const double rate =
        static_cast<double>(collective.size.count()) * static_cast<double>(count_) / seconds(time_);
    return {collective, count_,
            CollectiveTiming{mean(time_, count_), mean(waiting_, kernels_), overlapped_ / together_,
                             rate, rate * bus_factor(collective)}};
  }

 private:
  std::uint64_t count_ = 0;
  std::uint64_t kernels_ = 0;
  Time time_;
  Time waiting_;
  Time together_;
  Time overlapped_;
};

}  // namespace

std::vector<CollectiveGroup> collective_groups(const Activity& activity) {
  if (activity.collectives.empty()) {
    return {};
  }
  const ComputingTimes computing(activity);
  std::map<Collective, CollectiveSums> sums;
  std::vector<CollectiveGroup> groups;
  for (const Meeting& meeting : meetings_of(activity)) {
    if (meeting.is_whole) {
      if (!sums.contains(meeting.collective)) {
        groups.push_back({meeting.collective});
      }
      sums[meeting.collective].add(meeting, computing);
    }
  }
  for (CollectiveGroup& group : groups) {
    group = sums.at(group.collective).group_of(group.collective);
  }
  return groups;
}

double bus_factor(const Collective& collective) {
  const double others = 1 - 1.0 / collective.ranks;
  switch (collective.kind) {
    case CollectiveKind::AllReduce: return 2 * others;
    case CollectiveKind::AllGather:
    case CollectiveKind::ReduceScatter:
    case CollectiveKind::AllToAll: return others;
    default: return 1;
  }
}

std::string_view name_of(CollectiveKind kind) {
  constexpr std::array kNames{"all-reduce",   "all-gather", "reduce-scatter",
                              "all-to-all",   "broadcast",  "reduce",
                              "send-receive", "send",       "receive"};
  return kNames.at(index_of(kind));
}

std::string operation_text(const Collective& collective) {
  return collective.calls > 1 ? fmt::format("{} x {}", collective.calls, name_of(collective.kind))
                              : std::string(name_of(collective.kind));
}

std::string algorithm_text(const Collective& collective) {
  const std::string_view protocol = collective.protocol.text();
  return fmt::format("{}{}{}", collective.algorithm.text(), protocol.empty() ? "" : ", ", protocol);
}

ResultTable collectives_table(const Activity& activity) {
  const std::vector<CollectiveGroup> groups = collective_groups(activity);
  ResultTable table{"Collectives", {"Operation", "Algorithm", "Size", "Ranks", "Count"}};
  if (std::ranges::any_of(groups, [](auto& group) { return group.timing.has_value(); })) {
    table.columns.insert(table.columns.end(), {"Time", "Wait", "Alg. BW", "Bus BW", "Overlap"});
  }
  const auto rate = [](double bytes) {
    return brief(Bandwidth{static_cast<std::uint64_t>(std::min(bytes, 1e18))});
  };
  for (const auto& [collective, count, timing] : groups) {
    std::vector<ResultTable::Cell> row{operation_text(collective), algorithm_text(collective),
                                       brief(collective.size), std::uint64_t{collective.ranks},
                                       count};
    if (timing) {
      row.insert(row.end(),
                 {brief(timing->time), brief(timing->waiting), rate(timing->algorithm_rate),
                  rate(timing->bus_rate), fmt::format("{:.0f}%", 100 * timing->overlap)});
    }
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace weft
