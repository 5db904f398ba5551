#include "sim/config/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sim/core/schema.h"
#include "sim/core/text.h"

namespace weft {
namespace {

bool is_under(std::string_view key, std::string_view section) {
  return key.size() > section.size() && key.starts_with(section) && key[section.size()] == '.';
}

/// The names that may directly follow `prefix`, which is empty or ends in a dot.
std::vector<std::string> names_after(std::string_view prefix, const Schema& schema) {
  std::vector<std::string> names;
  for (const Parameter& parameter : schema.parameters()) {
    if (parameter.key.starts_with(prefix)) {
      const std::string rest = parameter.key.substr(prefix.size());
      std::string name = rest.substr(0, rest.find('.'));
      if (std::find(names.begin(), names.end(), name) == names.end()) {
        names.push_back(std::move(name));
      }
    }
  }
  return names;
}

bool takes_names(const Parameter* parameter) {
  return parameter != nullptr && parameter->form.kind == ValueForm::kNames;
}

/// Finds the first part of the key that the schema lacks, and suggests what was meant.
std::string explain_unknown_key(const std::string& key, const Schema& schema) {
  std::string prefix;
  for (const std::string_view part : split(key, '.')) {
    const auto known = names_after(prefix, schema);
    if (known.empty()) {
      prefix.pop_back();
      if (takes_names(schema.find(prefix))) {
        return fmt::format("{} takes only names; their parameters go in sections beside it",
                           prefix);
      }
      return fmt::format("unknown key; {} takes a single value", prefix);
    }
    if (std::find(known.begin(), known.end(), part) == known.end()) {
      // A right name at the wrong depth is the usual slip of indentation.
      for (const Parameter& parameter : schema.parameters()) {
        if (parameter.key.ends_with("." + key.substr(prefix.size())) &&
            !suggest(part, known).starts_with("did")) {
          return fmt::format("unknown key; did you mean '{}'?", parameter.key);
        }
      }
      return fmt::format("unknown key {}; {}", in_quotes(part), suggest(part, known));
    }
    prefix += std::string(part) + ".";
  }
  return fmt::format("this is a section, not a value; set one of its keys: {}",
                     fmt::join(names_after(prefix, schema), ", "));
}

void store(const Setting& setting, Schema& schema) {
  schema.add_item_for(setting.key);
  const Parameter* parameter = schema.find(setting.key);
  if (takes_names(parameter)) {
    parameter->read(setting.value.value_or(""), {});
    return;
  }
  if (const Parameter* list = schema.find(setting.key.substr(0, setting.key.rfind('.')));
      takes_names(list) && setting.value && std::isdigit(setting.key.back()) != 0) {
    list->read(to_text(list->value()) + "," + *setting.value, {});
    return;
  }
  if (parameter == nullptr) {
    const bool is_empty_section =
        !setting.value && !setting.is_list && !names_after(setting.key + ".", schema).empty();
    if (is_empty_section) {
      return;
    }
    throw InputError(explain_unknown_key(setting.key, schema));
  }
  if (setting.is_list && !parameter->add_item) {
    throw InputError("a list is not expected here; write a single value");
  }
  if (setting.value) {
    parameter->read(*setting.value, setting.origin.file.parent_path());
  } else if (!std::holds_alternative<std::monostate>(parameter->value())) {
    throw InputError(fmt::format("the value is missing; write one ({})", parameter->accepts));
  }
}

}  // namespace

std::string Origin::text() const {
  return file.empty() ? "command line" : fmt::format("{}:{}", file.string(), line);
}

InputError Setting::error(std::string_view problem) const {
  return InputError(fmt::format("{}: {}: {}", origin.text(), key, problem));
}

template <class Matches>
void Settings::erase_if(Matches matches) {
  std::erase_if(settings_, matches);
  places_.clear();
  for (const Setting& setting : settings_) {
    places_.emplace(setting.key, places_.size());
  }
}

void Settings::set(Setting setting) {
  const Setting* replaced = find(setting.key);
  const bool ends_list =
      setting.is_list || (setting.value && replaced != nullptr && replaced->is_list);
  if (const auto item = places_.lower_bound(setting.key + ".");
      ends_list && item != places_.end() && is_under(item->first, setting.key)) {
    erase_if([&](const Setting& old) { return is_under(old.key, setting.key); });
  }
  if (const auto [place, is_new] = places_.emplace(setting.key, settings_.size()); is_new) {
    settings_.push_back(std::move(setting));
  } else {
    settings_[place->second] = std::move(setting);
  }
}

void Settings::set_all(const Settings& overrides) {
  for (const Setting& setting : overrides.settings_) {
    set(setting);
  }
}

void Settings::assign_all(const std::vector<std::string>& assignments) {
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    const std::string_view key = trim(assignment.substr(0, equals));
    if (equals == std::string_view::npos || key.empty()) {
      throw InputError(fmt::format("--set {}: write KEY=VALUE, such as --set system.gpus=4",
                                   in_quotes(assignment)));
    }
    set({std::string(key), std::string(trim(assignment.substr(equals + 1))), {}, {}});
  }
}

std::optional<Setting> Settings::take(std::string_view key) {
  const Setting* found = find(key);
  if (found == nullptr) {
    return std::nullopt;
  }
  Setting taken = *found;
  erase_if([&](const Setting& setting) { return setting.key == taken.key; });
  return taken;
}

const Setting* Settings::find(std::string_view key) const {
  const auto place = places_.find(key);
  return place == places_.end() ? nullptr : &settings_[place->second];
}

Settings Settings::section(std::string_view section) const {
  Settings found;
  for (const Setting& setting : settings_) {
    if (setting.key == section || is_under(setting.key, section)) {
      found.places_.emplace(setting.key, found.settings_.size());
      found.settings_.push_back(setting);
    }
  }
  return found;
}

void Settings::apply_to(Schema schema) const {
  std::vector<Setting> lists_last = settings_;
  std::stable_partition(lists_last.begin(), lists_last.end(), [&](const Setting& setting) {
    return schema.list_around(setting.key) == nullptr;
  });
  for (const Setting& setting : lists_last) {
    try {
      store(setting, schema);
    } catch (const InputError& error) {
      throw setting.error(error.what());
    }
  }
  try {
    schema.validate();
  } catch (const SettingError& error) {
    throw locate(error);
  }
}

InputError Settings::locate(const SettingError& error) const {
  for (std::string_view key = error.key(); !key.empty();) {
    if (const Settings near = section(key); !near.settings_.empty()) {
      return Setting{error.key(), {}, near.settings_.front().origin, {}}.error(error.problem());
    }
    const std::size_t dot = key.rfind('.');
    key = key.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
  return InputError(error.what());
}

}  // namespace weft
