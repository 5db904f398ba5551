#include "tools/sweep/plan/metrics.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include "sim/core/text.h"
#include "sim/report/json.h"

namespace weft::sweep {
namespace {

ParameterValue value_of(const Json& leaf) {
  if (leaf.is_boolean()) {
    return leaf.get<bool>();
  }
  if (leaf.is_number_unsigned()) {
    return leaf.get<std::uint64_t>();
  }
  if (leaf.is_number()) {
    return leaf.get<double>();
  }
  return leaf.is_string() ? ParameterValue{leaf.get<std::string>()} : ParameterValue{};
}

template <class Visit>
void visit_leaves(const Json& node, const std::string& name, const Visit& visit) {
  if (!node.is_structured() || node.empty()) {
    visit(name, node);
    return;
  }
  for (const auto& child : node.items()) {
    visit_leaves(child.value(), name.empty() ? child.key() : name + "." + child.key(), visit);
  }
}

bool is_usual_metric(const std::string& name) {
  return (name.find('.') == std::string::npos && name != "schema" && name != "backend") ||
         name.starts_with("work.") || name.starts_with("host.");
}

}  // namespace

void check_metric(const std::string& pattern) {
  // What a result's lists and counters hold depends on the run; all else is in a blank one too.
  std::vector<std::string> names;
  bool is_possible = false;
  visit_leaves(Json::parse(result_json({})), "", [&](const std::string& name, const Json& leaf) {
    names.push_back(leaf.is_structured() ? name + ".*" : name);
    is_possible = is_possible || fits_pattern(names.back(), pattern) ||
                  (leaf.is_structured() && pattern.starts_with(name + "."));
  });
  if (!is_possible) {
    throw InputError(
        fmt::format("a result has no {}; {}", in_quotes(pattern), suggest(pattern, names)));
  }
}

Metrics read_metrics(const Path& result, const std::vector<std::string>& patterns) {
  const Json json = Json::parse(read_text(result, Bytes::never()), nullptr, false);
  if (!json.is_object()) {
    throw InputError(fmt::format("{} is damaged", result.string()));
  }
  Metrics metrics;
  visit_leaves(json, "", [&](const std::string& name, const Json& leaf) {
    const auto fits = [&](const std::string& pattern) { return fits_pattern(name, pattern); };
    if (!leaf.is_structured() && (is_usual_metric(name) || std::ranges::any_of(patterns, fits))) {
      metrics.emplace_back(name, value_of(leaf));
    }
  });
  return metrics;
}

bool fits_pattern(const std::string& name, const std::string& pattern) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::optional<double> number_in(const ParameterValue& value) {
  if (const auto* count = std::get_if<std::uint64_t>(&value)) {
    return static_cast<double>(*count);
  }
  const auto* number = std::get_if<double>(&value);
  return number == nullptr ? std::nullopt : std::optional{*number};
}

}  // namespace weft::sweep
