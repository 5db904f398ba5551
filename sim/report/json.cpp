#include "sim/report/json.h"

#include "sim/core/overloaded.h"
#include "sim/core/text.h"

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

Json json_of(const KernelRecord& kernel) {
  Json json{{"name", kernel.name}, {"gpu", index_of(kernel.gpu)}, {"queue", kernel.queue}};
  add_interval(json, kernel.when);
  json["warp_instructions"] = or_null(kernel.warp_instructions);
  return json;
}

Json json_of(const CopyRecord& copy) {
  Json json{{"from", place_name(copy.from)},
            {"to", place_name(copy.to)},
            {"bytes", copy.size.count()},
            {"gpu", index_of(copy.gpu)},
            {"queue", copy.queue}};
  add_interval(json, copy.when);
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

Json json_of(const Finding& finding) {
  return {{"kind", finding.kind}, {"message", finding.message}};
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
  return json_text({
      {"schema", kResultVersion},
      {"backend", result.backend},
      {"config", config_json(result.config)},
      {"verified", result.verdict ? Json(result.verdict->correct) : Json()},
      {"time_s", activity.duration ? Json(seconds(*activity.duration)) : Json()},
      {"work", {{"amount", result.work.amount}, {"unit", result.work.unit}}},
      {"warp_instructions", or_null(activity.warp_instructions())},
      {"api_calls_s", activity.gpus.empty() ? Json() : Json(seconds(activity.host_busy))},
      {"findings", array_of(result.findings)},
      {"gpus", array_of(activity.gpus)},
      {"links", array_of(activity.links)},
      {"kernels", array_of(activity.kernels)},
      {"copies", array_of(activity.copies)},
      {"counters", activity.counters},
      {"host",
       {{"cpu_s", result.host.cpu_seconds},
        {"wall_s", result.host.wall_seconds},
        {"peak_rss_bytes", result.host.peak_memory.count()}}},
  });
}

}  // namespace weft
