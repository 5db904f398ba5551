#include "sim/report/kernel_figures.h"

#include <fmt/format.h>

#include "sim/report/csv.h"

namespace weft {
namespace {

void for_each_count(const KernelRecord& kernel, auto visit) {
  for (std::size_t index = 0; kernel.tally && index < kernel.tally->counts.size(); ++index) {
    visit((*kernel.tally->names)[index], kernel.tally->counts[index]);
  }
}

/// Those that every launch has, even if only as null.
Json plain_figures(const KernelRecord& kernel) {
  const KernelTally* const tally = kernel.tally.get();
  const KernelShape& shape = kernel.shape;
  Json json{{"name", kernel.name},
            {"launch", kernel.launch},
            {"gpu", index_of(kernel.gpu)},
            {"queue", kernel.queue},
            {"grid", lengths_json(shape.grid)},
            {"block", lengths_json(shape.block)},
            {"registers", or_null(shape.registers)},
            {"shared_bytes", shape.shared ? Json(shape.shared->count()) : Json()}};
  add_interval(json, kernel.when);
  json["first_block_s"] = tally != nullptr && tally->to_first_block
                              ? Json(seconds(kernel.when.value().start + *tally->to_first_block))
                              : Json();
  json["warp_instructions"] = or_null(kernel.warp_instructions);
  json["thread_instructions"] =
      tally != nullptr ? Json(tally->count_of("sm.thread_instructions")) : Json();
  json["bound"] = tally != nullptr && !tally->bound.empty() ? Json(tally->bound) : Json();
  json["energy_j"] = tally != nullptr ? Json(kernel.joules) : Json();
  return json;
}

std::string csv_field(const Json& value) {
  if (value.is_string()) {
    return csv_text(value.get<std::string>());
  }
  return value.is_null() ? "" : value.dump();
}

/// Calls `visit` with each column's heading and value.
void for_each_column(const Json& figures, auto visit) {
  for (const auto& [key, value] : figures.items()) {
    if (!value.is_array()) {
      visit(key, value);
    }
    for (std::size_t axis = 0; value.is_array() && axis < value.size(); ++axis) {
      visit(fmt::format("{}_{}", key, "xyz"[axis]), value[axis]);
    }
  }
}

}  // namespace

void add_interval(Json& json, const std::optional<Interval>& when) {
  json["start_s"] = when ? Json(seconds(when->start)) : Json();
  json["end_s"] = when ? Json(seconds(when->end)) : Json();
}

Json sampling_json(const KernelSampling& sampling) {
  return {{"timed_blocks", sampling.timed_blocks},
          {"untimed_blocks", sampling.untimed_blocks},
          {"extrapolated_s", seconds(sampling.extrapolated)},
          {"error_s", seconds(sampling.error)},
          {"met_other_work", sampling.met_other_work}};
}

Json kernel_json(const KernelRecord& kernel) {
  Json json = plain_figures(kernel);
  if (!kernel.has_ended) {
    json["unfinished"] = true;
  }
  if (kernel.was_sampled()) {
    json["sampled"] = sampling_json(*kernel.sampling);
  }
  // The names all differ, so there is no need to search for each.
  Json::object_t counters;
  for_each_count(kernel, [&](const std::string& name, std::uint64_t count) {
    counters.Container::emplace_back(name, count);
  });
  json["counters"] = std::move(counters);
  return json;
}

std::string kernels_csv(const Activity& activity) {
  // GPUs with other parts have other counters.
  std::map<std::string_view, std::string> counts;
  for (const KernelRecord& kernel : activity.kernels) {
    for_each_count(kernel, [&](const std::string& name, std::uint64_t) { counts[name]; });
  }
  std::string text;
  const auto end_row = [&] { text.back() = '\n'; };
  for_each_column(plain_figures({}),
                  [&](const std::string& key, const Json&) { text += key + ','; });
  for (const auto& entry : counts) {
    text.append(entry.first) += ',';
  }
  end_row();
  for (const KernelRecord& kernel : activity.kernels) {
    for_each_column(plain_figures(kernel),
                    [&](const std::string&, const Json& value) { text += csv_field(value) + ','; });
    for_each_count(kernel, [&](const std::string& name, std::uint64_t count) {
      counts[name] = std::to_string(count);
    });
    for (auto& entry : counts) {
      text += std::exchange(entry.second, {}) + ',';
    }
    end_row();
  }
  return text;
}

}  // namespace weft
