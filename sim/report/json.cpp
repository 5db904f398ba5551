#include "sim/report/json.h"

#include "sim/core/overloaded.h"
#include "sim/core/text.h"
#include "sim/report/collectives.h"
#include "sim/report/critical_path.h"
#include "sim/report/kernel_figures.h"
#include "sim/report/paging.h"
#include "sim/report/profile.h"

namespace weft {
namespace {

Json sampled_json(const Activity& activity) {
  const auto total = sampling_of(activity);
  if (!total) {
    return {};
  }
  Json json = sampling_json(*total);
  json["extrapolated_keys"] = {"time_s",   "work",     "bound",   "critical_path",
                               "profiles", "gpus",     "kernels", "copies",
                               "counters", "energy_j", "region",  "collectives"};
  return json;
}

Json json_of(const CopyRecord& copy) {
  Json json{{"from", place_name(copy.from)},
            {"to", place_name(copy.to)},
            {"bytes", copy.size.count()},
            {"gpu", index_of(copy.gpu)},
            {"queue", copy.queue}};
  add_interval(json, copy.when);
  if (copy.is_memset) {
    json["memset"] = true;
  }
  return json;
}

Json json_of(const LinkRecord& link) {
  return {{"from", link.from},
          {"to", link.to},
          {"rate_bytes_per_s", link.rate.count()},
          {"bytes", link.payload.count()},
          {"wire_bytes", link.wire.count()},
          {"page_bytes", link.pages.count()},
          {"packets", link.packets},
          {"busy_s", seconds(link.busy)},
          {"energy_j", link.joules}};
}

Json json_of(const CollectiveGroup& group) {
  const auto& [kind, algorithm, protocol, size, ranks, calls] = group.collective;
  const std::optional<CollectiveTiming>& timing = group.timing;
  return {{"operation", name_of(kind)},
          {"algorithm", algorithm.text()},
          {"protocol", protocol.text().empty() ? Json() : Json(protocol.text())},
          {"bytes", size.count()},
          {"ranks", ranks},
          {"calls", calls},
          {"count", group.count},
          {"time_s", timing ? Json(seconds(timing->time)) : Json()},
          {"wait_s", timing ? Json(seconds(timing->waiting)) : Json()},
          {"algorithm_bytes_per_s", timing ? Json(timing->algorithm_rate) : Json()},
          {"bus_bytes_per_s", timing ? Json(timing->bus_rate) : Json()},
          {"overlap", timing ? Json(timing->overlap) : Json()}};
}

Json gpus_json(const Activity& activity) {
  const double duration = seconds(activity.duration.value_or(Time{}));
  const auto outside = activity.counters_outside_kernels();
  Json gpus = Json::array();
  for (const GpuRecord& gpu : activity.gpus) {
    Json parts = Json::object();
    for (const PartUse& part : gpu.parts) {
      parts[part.name] = seconds(part.busy);
    }
    Json energy = Json::object();
    for (const auto& [part, joules] : gpu.energy) {
      energy[part] = joules;
    }
    gpus.push_back({{"computing_s", seconds(gpu.computing)},
                    {"copying_s", seconds(gpu.copying)},
                    {"parts_busy_s", parts},
                    {"energy_j", gpu.joules()},
                    {"energy_breakdown_j", energy},
                    {"mean_power_w", duration > 0 ? Json(gpu.joules() / duration) : Json()},
                    {"power_w", gpu.watts},
                    {"counters_outside_kernels", outside[gpus.size()]}});
  }
  return gpus;
}

Json region_json(const Activity& activity) {
  if (!activity.region) {
    return {};
  }
  const RegionRecord& region = *activity.region;
  return {{"choice", region.choice},
          {"warm", region.warmth},
          {"time_s", seconds(activity.duration.value_or(Time{}))},
          {"stretches", region.stretches},
          {"launches", activity.launches()},
          {"untimed_launches", region.untimed_launches},
          {"untimed_warp_instructions", region.untimed_instructions}};
}

/// A kernel a line, and one at a time: as one tree, a million would take many gigabytes.
void insert_kernels(const Activity& activity, std::string& text) {
  constexpr std::string_view kEmptyList = "\n  \"kernels\": [";
  std::string lines;
  for (const KernelRecord& kernel : activity.kernels) {
    lines += lines.empty() ? "\n    " : ",\n    ";
    lines += trim(json_text(kernel_json(kernel), -1));
  }
  text.insert(text.find(kEmptyList) + kEmptyList.size(), lines.empty() ? lines : lines + "\n  ");
}

Json json_of(const RateAndPeak& speed) {
  return {{"bytes_per_s", speed.rate}, {"peak_bytes_per_s", speed.peak}};
}

Json json_of(const KernelProfile& kernels) {
  Json stalls = Json::object();
  for (const StallShare& stall : kernels.stalls) {
    stalls[stall.reason] = stall.share;
  }
  return {{"requested_bytes_per_s", kernels.requested_rate},
          {"dram", json_of(kernels.dram)},
          {"l2", json_of(kernels.l2)},
          {"l1_hit_rate", or_null(kernels.l1_hit_rate)},
          {"l2_hit_rate", or_null(kernels.l2_hit_rate)},
          {"sectors",
           {{"used", kernels.used_sectors},
            {"touched", kernels.touched_sectors},
            {"fetched", kernels.fetched_sectors}}},
          {"occupancy", kernels.occupancy},
          {"stalls", stalls}};
}

Json profiles_json(const Activity& activity) {
  Json profiles = Json::array();
  for (unsigned index = 0; index < activity.gpus.size(); ++index) {
    const GpuProfile profile = profile_of(activity, GpuId{index});
    Json transfers = Json::object();
    for (const TransferUse& transfer : profile.transfers) {
      transfers[transfer.direction] = json_of(transfer.speed);
    }
    profiles.push_back({{"utilisation", profile.utilisation},
                        {"transfers", transfers},
                        {"kernels", profile.kernels ? json_of(*profile.kernels) : Json()}});
  }
  return profiles;
}

Json work_json(const Result& result) {
  std::vector<Interval> kernels;
  kernels.reserve(result.activity.kernels.size());
  for (const KernelRecord& kernel : result.activity.kernels) {
    kernels.push_back(kernel.when.value_or(Interval{}));
  }
  const auto over = [&](Time time) {
    const bool is_known = time != Time{} && result.has_throughput();
    return is_known ? Json(static_cast<double>(result.work.amount) / seconds(time)) : Json();
  };
  return {{"amount", result.work.amount},
          {"unit", result.work.unit},
          {"per_s", over(result.activity.duration.value_or(Time{}))},
          {"per_kernel_s", over(covered_time(kernels))}};
}

Json path_json(const std::vector<PathShare>& path, Time duration) {
  const auto entry = [&](const std::string& name, Time time) {
    return Json{{"name", name}, {"seconds", seconds(time)}, {"share", time / duration}};
  };
  Json shares = Json::array();
  for (const PathShare& share : path) {
    Json& json = shares.emplace_back(Json{{"kind", share.kind}});
    json.update(entry(share.name(), share.time));
    for (const PathPart& part : share.parts) {
      json["parts"].push_back(entry(part.name, part.time));
    }
  }
  return shares;
}

Json json_of(const Finding& finding) {
  return {{"kind", finding.kind}, {"message", finding.message}};
}

Json tables_json(const std::vector<ResultTable>& tables) {
  Json json = Json::object();
  for (const ResultTable& table : tables) {
    Json& rows = json.emplace(table.name, Json::array()).first.value();
    for (const std::vector<ResultTable::Cell>& cells : table.rows) {
      Json& row = rows.emplace_back(Json::object());
      for (std::size_t column = 0; column < cells.size(); ++column) {
        std::visit([&](const auto& cell) { row[table.columns[column]] = cell; }, cells[column]);
      }
    }
  }
  return json;
}

template <class Record>
Json array_of(const std::vector<Record>& records) {
  Json array = Json::array();
  for (const Record& record : records) {
    array.push_back(json_of(record));
  }
  return array;
}

}  // namespace

Json config_json(const ResolvedConfig& config) {
  Json root = Json::object();
  for (const auto& [key, value] : config) {
    Json* node = &root;
    for (const std::string_view part : split(key, '.')) {
      node = &(*node)[std::string(part)];
    }
    *node = std::visit(Overloaded{[](std::monostate) { return Json(); },
                                  [](const auto& set) { return Json(set); }},
                       value);
  }
  return root;
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json parse_result(std::string_view text, bool with_kernels) {
  const auto is_kept = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    return with_kernels || depth != 1 || event != Json::parse_event_t::key || parsed != "kernels";
  };
  return Json::parse(text, is_kept, false);
}

std::string result_json(const Result& result) {
  const Activity& activity = result.activity;
  const std::vector<PathShare> path = critical_path_of(activity);
  std::string text = json_text({
      {"schema", kResultVersion},
      {"backend", result.backend},
      {"config", config_json(result.config)},
      {"verified", result.verdict ? Json(result.verdict->correct) : Json()},
      {"exit_status", result.program ? Json(result.program->exit_status) : Json()},
      {"repeatable", result.program ? result.program->is_repeatable : !result.measured},
      {"sampled", sampled_json(activity)},
      {"time_s", activity.duration ? Json(seconds(*activity.duration)) : Json()},
      {"region", region_json(activity)},
      {"energy_j", activity.gpus.empty() ? Json() : Json(activity.joules())},
      {"work", work_json(result)},
      {"warp_instructions", or_null(activity.warp_instructions())},
      {"api_calls_s", activity.gpus.empty() ? Json() : Json(seconds(activity.host_busy))},
      {"host_work_s", activity.gpus.empty() ? Json() : Json(seconds(activity.host_work))},
      {"bound", path.empty() ? Json() : Json(path.front().kind)},
      {"critical_path", path_json(path, activity.duration.value_or(Time{}))},
      {"findings", array_of(result.findings)},
      {"profiles", profiles_json(activity)},
      {"gpus", gpus_json(activity)},
      {"links", array_of(activity.links)},
      {"traffic", traffic_json(activity)},
      {"between_gpus_bytes", bytes_between_gpus(activity)},
      {"collectives", array_of(collective_groups(activity))},
      {"pages", pages_json(activity)},
      {"kernels", Json::array()},
      {"copies", array_of(activity.copies)},
      {"counters", activity.counters},
      {"tables", tables_json(activity.tables)},
      {"host",
       {{"cpu_s", result.host.cpu_seconds},
        {"wall_s", result.host.wall_seconds},
        {"peak_rss_bytes", result.host.peak_memory.count()},
        {"threads", result.host.workers.threads},
        {"serial_share",
         result.host.workers.threads > 1 ? Json(result.host.serial_share()) : Json()},
        {"waiting_s", result.host.workers.waiting_seconds}}},
  });
  insert_kernels(activity, text);
  return text;
}

}  // namespace weft
