#include "sim/report/json.h"

#include "sim/core/overloaded.h"
#include "sim/core/text.h"
#include "sim/report/critical_path.h"
#include "sim/report/profile.h"

namespace weft {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

void add_interval(Json& json, const std::optional<Interval>& when) {
  json["start_s"] = when ? Json(seconds(when->start)) : Json();
  json["end_s"] = when ? Json(seconds(when->end)) : Json();
}

Json json_of(const KernelSampling& sampling) {
  return {{"timed_blocks", sampling.timed_blocks},
          {"untimed_blocks", sampling.untimed_blocks},
          {"extrapolated_s", seconds(sampling.extrapolated)},
          {"met_other_work", sampling.met_other_work}};
}

Json sampling_json(const Activity& activity) {
  const auto total = sampling_of(activity);
  if (!total) {
    return {};
  }
  Json json = json_of(*total);
  json["extrapolated_keys"] = {"time_s", "work",    "bound",  "critical_path", "profiles",
                               "gpus",   "kernels", "copies", "counters"};
  return json;
}

Json json_of(const KernelRecord& kernel) {
  Json json{{"name", kernel.name}, {"gpu", index_of(kernel.gpu)}, {"queue", kernel.queue}};
  add_interval(json, kernel.when);
  json["warp_instructions"] = or_null(kernel.warp_instructions);
  if (!kernel.has_ended) {
    json["unfinished"] = true;
  }
  if (kernel.was_sampled()) {
    json["sampled"] = json_of(*kernel.sampling);
  }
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
          {"packets", link.packets},
          {"busy_s", seconds(link.busy)}};
}

Json json_of(const GpuRecord& gpu) {
  Json parts = Json::object();
  for (const PartUse& part : gpu.parts) {
    parts[part.name] = seconds(part.busy);
  }
  return {{"computing_s", seconds(gpu.computing)},
          {"copying_s", seconds(gpu.copying)},
          {"parts_busy_s", parts}};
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
    const bool is_known = time != Time{} && result.work.amount != 0 && !result.was_cut_short();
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

std::string result_json(const Result& result) {
  const Activity& activity = result.activity;
  const std::vector<PathShare> path = critical_path_of(activity);
  return json_text({
      {"schema", kResultVersion},
      {"backend", result.backend},
      {"config", config_json(result.config)},
      {"verified", result.verdict ? Json(result.verdict->correct) : Json()},
      {"exit_status", result.program ? Json(result.program->exit_status) : Json()},
      {"repeatable", result.program ? result.program->is_repeatable : !result.measured},
      {"sampled", sampling_json(activity)},
      {"time_s", activity.duration ? Json(seconds(*activity.duration)) : Json()},
      {"work", work_json(result)},
      {"warp_instructions", or_null(activity.warp_instructions())},
      {"api_calls_s", activity.gpus.empty() ? Json() : Json(seconds(activity.host_busy))},
      {"host_work_s", activity.gpus.empty() ? Json() : Json(seconds(activity.host_work))},
      {"bound", path.empty() ? Json() : Json(path.front().kind)},
      {"critical_path", path_json(path, activity.duration.value_or(Time{}))},
      {"findings", array_of(result.findings)},
      {"profiles", profiles_json(activity)},
      {"gpus", array_of(activity.gpus)},
      {"links", array_of(activity.links)},
      {"kernels", array_of(activity.kernels)},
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
}

}  // namespace weft
