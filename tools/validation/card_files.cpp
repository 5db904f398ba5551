#include "tools/validation/card_files.h"

#include <fmt/format.h>

#include "sim/report/json.h"

namespace weft::validation {
namespace {

constexpr Bytes kLargestCardFile = 64_MiB;

/// Six digits, which is more than any timing has, and keeps the files readable.
double rounded(double value) { return std::stod(fmt::format("{:.6g}", value)); }

const Json& member(const Json& object, const std::string& key) {
  if (!object.is_object() || !object.contains(key)) {
    throw InputError(fmt::format("the key '{}' is missing", key));
  }
  return object[key];
}

template <class T>
T value_of(const Json& object, const std::string& key) {
  const Json& value = member(object, key);
  bool fits = false;
  if constexpr (std::is_same_v<T, std::string>) {
    fits = value.is_string();
  } else if constexpr (std::is_same_v<T, bool>) {
    fits = value.is_boolean();
  } else {
    fits = value.is_number() && value >= 0 && value < 1e15;
  }
  if (!fits) {
    throw InputError(fmt::format("the key '{}' has an impossible value", key));
  }
  return value.get<T>();
}

const Json& list_of(const Json& object, const std::string& key) {
  if (!member(object, key).is_array()) {
    throw InputError(fmt::format("the key '{}' is not a list", key));
  }
  return object[key];
}

Json card_json(const CardInfo& card) {
  const DeviceInfo& device = card.device;
  const SmResources& sm = device.limits.capacity;
  return {{"name", device.name},
          {"driver", card.driver},
          {"simulated", card.simulated},
          {"architecture", device.architecture},
          {"sms", device.sms},
          {"clock_hz", device.clock.count()},
          {"memory_bytes", device.memory.count()},
          {"l2_bytes", device.l2.count()},
          {"blocks_per_sm", sm.blocks},
          {"warps_per_sm", sm.warps},
          {"registers_per_sm", sm.registers},
          {"shared_bytes_per_sm", sm.shared.count()},
          {"reserved_shared_bytes", device.limits.shared_reserved.count()}};
}

CardInfo card_from(const Json& json) {
  const auto count = [&](const char* key) { return value_of<unsigned>(json, key); };
  const auto bytes = [&](const char* key) { return Bytes{value_of<std::uint64_t>(json, key)}; };
  return {{value_of<std::string>(json, "name"),
           count("architecture"),
           count("sms"),
           Frequency{value_of<std::uint64_t>(json, "clock_hz")},
           bytes("memory_bytes"),
           bytes("l2_bytes"),
           {{count("blocks_per_sm"), count("warps_per_sm"), count("registers_per_sm"),
             bytes("shared_bytes_per_sm")},
            bytes("reserved_shared_bytes")}},
          value_of<std::string>(json, "driver"),
          value_of<bool>(json, "simulated")};
}

Json timing_json(const Timing& timing) {
  return {{"median_s", rounded(seconds(timing.median))}, {"spread", rounded(timing.spread)}};
}

Timing timing_from(const Json& json) {
  const auto median = value_of<double>(json, "median_s");
  if (median < 1e-12 || median > 1e6) {
    throw InputError("the key 'median_s' has an impossible value");
  }
  return {from_seconds(median), value_of<double>(json, "spread")};
}

Json case_json(const MeasuredCase& one) {
  Json json{{"name", one.name},
            {"spans", Json::array()},
            {"gpus", one.gpus},
            {"cards", one.cards},
            {"workload", config_json(one.workload)["workload"]},
            {"output_sha256", one.output_digest},
            {"code", Json::array()},
            {"total", timing_json(one.total)},
            {"all_kernels", one.groups.empty() ? Json() : timing_json(one.kernels)},
            {"kernels", Json::array()},
            {"copies", Json::array()}};
  for (const Extent extent : one.extents) {
    json["spans"].push_back(name_of(extent));
  }
  for (const KernelCode& code : one.code) {
    json["code"].push_back(
        {{"module", code.module}, {"kernel", code.name}, {"sha256", code.digest}});
  }
  for (const GroupTiming& timing : one.groups) {
    Json group{{"name", timing.group.name}, {"count", timing.count}};
    group.update(timing_json(timing.each));
    json[timing.group.is_kernel ? "kernels" : "copies"].push_back(group);
  }
  return json;
}

void add_settings(const Json& json, const std::string& key, ResolvedConfig& settings) {
  constexpr std::ptrdiff_t kDeepest = 4;
  if (json.is_primitive()) {
    settings.emplace_back(key, json.is_string() ? json.get<std::string>() : json.dump());
  } else if (json.is_array() || std::count(key.begin(), key.end(), '.') >= kDeepest) {
    throw InputError(fmt::format("the key '{}' has an impossible value", key));
  } else {
    for (const auto& [name, value] : json.items()) {
      add_settings(value, fmt::format("{}.{}", key, name), settings);
    }
  }
}

MeasuredCase case_from(const Json& json) {
  MeasuredCase one;
  one.name = value_of<std::string>(json, "name");
  one.gpus = value_of<unsigned>(json, "gpus");
  one.cards = value_of<unsigned>(json, "cards");
  one.output_digest = value_of<std::string>(json, "output_sha256");
  one.total = timing_from(member(json, "total"));
  for (const Json& span : list_of(json, "spans")) {
    one.extents.push_back(extent_named(span.is_string() ? span.get<std::string>() : ""));
  }
  if (std::find(one.extents.begin(), one.extents.end(), Extent::Kernels) != one.extents.end()) {
    one.kernels = timing_from(member(json, "all_kernels"));
  }
  add_settings(member(json, "workload"), "workload", one.workload);
  for (const Json& code : list_of(json, "code")) {
    one.code.push_back({value_of<std::string>(code, "module"),
                        value_of<std::string>(code, "kernel"),
                        value_of<std::string>(code, "sha256")});
  }
  for (const bool is_kernel : {false, true}) {
    for (const Json& group : list_of(json, is_kernel ? "kernels" : "copies")) {
      one.groups.push_back({{value_of<std::string>(group, "name"), is_kernel},
                            value_of<unsigned>(group, "count"),
                            timing_from(group)});
    }
  }
  return one;
}

/// Checks the file's kind and version, and gives its contents to `read`.
template <class Read>
auto read_card_file(const Path& file, const std::string& kind, unsigned version, Read read) {
  const std::string text = read_text(file, kLargestCardFile);
  try {
    const Json json = Json::parse(text, [](int depth, auto, auto&) {
      return depth < 16 ? true : throw InputError("it is nested too deeply");
    });
    if (!json.is_object() || !json.contains("kind") || json["kind"] != kind) {
      throw InputError(fmt::format("it is not a weftsim {} file", kind));
    }
    if (const auto found = value_of<unsigned>(json, "schema"); found != version) {
      throw InputError(fmt::format("this weftsim reads {} version {}, not {}; upgrade weftsim",
                                   kind, version, found));
    }
    return read(json);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw InputError(fmt::format("{}: the file is truncated or is not JSON:{}", file.string(),
                                 what.substr(what.find(']') + 1, 120)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace

std::string to_json_text(const Measurement& measurement) {
  Json json{{"schema", kMeasurementVersion},
            {"kind", "measurement"},
            {"card", card_json(measurement.card)},
            {"repeats", measurement.repeats}};
  for (const MeasuredCase& one : measurement.cases) {
    json["cases"].push_back(case_json(one));
  }
  return json_text(json, 1);
}

Measurement read_measurement(const Path& file) {
  return read_card_file(file, "measurement", kMeasurementVersion, [](const Json& json) {
    Measurement measurement{
        card_from(member(json, "card")), value_of<unsigned>(json, "repeats"), {}};
    for (const Json& one : list_of(json, "cases")) {
      measurement.cases.push_back(case_from(one));
    }
    return measurement;
  });
}

std::string to_json_text(const Readings& readings) {
  Json json{{"schema", kReadingsVersion}, {"kind", "readings"}, {"card", card_json(readings.card)}};
  for (const auto& [name, value] : readings.values) {
    json["readings"][name] = rounded(value);
  }
  return json_text(json, 1);
}

Readings read_readings(const Path& file) {
  return read_card_file(file, "readings", kReadingsVersion, [](const Json& json) {
    Readings readings{card_from(member(json, "card")), {}};
    for (const auto& entry : member(json, "readings").items()) {
      readings.values[entry.key()] = value_of<double>(json["readings"], entry.key());
    }
    return readings;
  });
}

}  // namespace weft::validation
