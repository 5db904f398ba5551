#include "sim/core/schema.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/destination.h"
#include "sim/core/overloaded.h"
#include "sim/core/text.h"

namespace weft {

std::string to_text(const ParameterValue& value) {
  return std::visit(Overloaded{[](std::monostate) { return std::string{}; },
                               [](const auto& set) { return fmt::format("{}", set); }},
                    value);
}

void Schema::names(std::string_view name, std::vector<std::string>& value,
                   const std::vector<std::string>& known, std::string description) {
  const std::string none = "none";
  std::vector<std::string> choices{none};
  choices.insert(choices.end(), known.begin(), known.end());
  const auto read = [&value, choices](std::string_view text, const Path&) {
    constexpr std::size_t kMostNames = 16;
    std::vector<std::string> given;
    // A list in brackets is one text on the command line.
    const bool has_brackets = text.starts_with('[') && text.ends_with(']');
    for (const auto word : split(has_brackets ? text.substr(1, text.size() - 2) : text, ',')) {
      if (const std::size_t index = word.empty() ? 0 : index_among(choices, word); index != 0) {
        given.push_back(choices[index]);
      }
    }
    if (given.size() > kMostNames) {
      throw InputError(fmt::format("the limit is {} names", kMostNames));
    }
    value = std::move(given);
  };
  const auto show = [&value, none] {
    return value.empty() ? none : fmt::format("{}", fmt::join(value, ", "));
  };
  const std::string accepts = known.empty()
                                  ? "none, without a plug-in"
                                  : fmt::format("none, or a list of: {}", fmt::join(known, ", "));
  add(name, {{}, accepts, std::move(description), read, show});
  parameters_.back().form = {ValueForm::kNames, {}, {}, choices};
}

void Schema::advise(std::function<std::string(std::string_view)> advice) {
  auto& read = parameters_.back().read;
  read = [plain = std::move(read), advice = std::move(advice)](std::string_view text,
                                                               const Path& folder) {
    try {
      plain(text, folder);
    } catch (const InputError& error) {
      throw InputError(error.what() + advice(text));
    }
  };
}

void Schema::flag(std::string_view name, bool& value, std::string description) {
  const auto read = [&value](std::string_view text, const Path&) { value = parse<bool>(text); };
  add(name, {{}, "true, false", std::move(description), read, [&value] { return value; }});
  parameters_.back().form.kind = ValueForm::kFlag;
}

void Schema::text(std::string_view name, std::string& value, std::string description) {
  const auto read = [&value](std::string_view text, const Path&) { value = text; };
  add(name, {{}, "text", std::move(description), read, [&value] { return value; }});
}

void Schema::path(std::string_view name, Path& value, std::string description) {
  const auto read = [&value](std::string_view text, const Path& folder) {
    value = text.empty() || text == kStandardOutputName ? Path{text} : folder / text;
  };
  const auto show = [&value] { return value.empty() ? ParameterValue{} : value.string(); };
  add(name, {{}, "a path", std::move(description), read, show});
}

void Schema::hex(std::string_view name, std::vector<std::byte>& value,
                 const std::vector<std::size_t>& lengths, std::string description) {
  std::vector<std::size_t> digits(lengths.size());
  std::transform(lengths.begin(), lengths.end(), digits.begin(), [](auto n) { return 2 * n; });
  const std::string accepts = fmt::format("{} hex digits", fmt::join(digits, " or "));
  const auto read = [&value, lengths, accepts](std::string_view text, const Path&) {
    auto given = from_hex(text);
    if (std::find(lengths.begin(), lengths.end(), given.size()) == lengths.end()) {
      throw InputError(fmt::format("its length is {} hex digits ({} bits); write {}",
                                   2 * given.size(), 8 * given.size(), accepts));
    }
    value = std::move(given);
  };
  const auto show = [&value] { return value.empty() ? ParameterValue{} : to_hex(value); };
  add(name, {{}, accepts, std::move(description), read, show});
  parameters_.back().form.kind = ValueForm::kHex;
}

const Parameter* Schema::find(std::string_view key) const {
  const auto found = std::find_if(parameters_.begin(), parameters_.end(),
                                  [&](const Parameter& parameter) { return parameter.key == key; });
  return found == parameters_.end() ? nullptr : &*found;
}

const Parameter* Schema::list_around(std::string_view key) const {
  const auto found = std::find_if(parameters_.begin(), parameters_.end(), [&](const auto& list) {
    return list.add_item && key.starts_with(list.key + ".");
  });
  return found == parameters_.end() ? nullptr : &*found;
}

void Schema::add_item_for(std::string_view key) {
  if (const Parameter* list = list_around(key)) {
    const std::string_view number = split(key.substr(list->key.size() + 1), '.').front();
    if (number.empty() || number.find_first_not_of("0123456789") != std::string_view::npos) {
      throw InputError(
          fmt::format("{} is a list; write its items with dashes, or number them", list->key));
    }
    const auto add_item = list->add_item;  // Adding parameters moves the list's.
    add_item(*this, parse<unsigned>(number));
  }
}

void Schema::validate() const {
  for (const Rule& rule : rules_) {
    try {
      rule.check();
    } catch (const SettingError& error) {
      throw SettingError(rule.prefix + error.key(), error.problem());
    }
  }
}

void Schema::add(std::string_view name, Parameter parameter) {
  parameter.key = prefix_ + std::string(name);
  parameters_.push_back(std::move(parameter));
}

void Schema::add_list(std::string_view name, const std::string& description,
                      std::function<void(Schema&, unsigned)> add_item) {
  const auto read = [](std::string_view, const Path&) {
    throw InputError("this is a list; write its items with dashes, or in square brackets");
  };
  add(name,
      {{}, "a list", description, read, [] { return ParameterValue{}; }, std::move(add_item)});
  parameters_.back().form.kind = ValueForm::kList;
}

void Schema::add_choice(std::string_view name, const std::vector<std::string>& names,
                        const std::function<void(std::size_t)>& select,
                        const std::function<bool(std::size_t)>& is_selected,
                        std::string description) {
  const auto read = [names, select](std::string_view text, const Path&) {
    select(index_among(names, text));
  };
  const auto show = [names, is_selected] {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (is_selected(i)) {
        return ParameterValue{names[i]};
      }
    }
    return ParameterValue{};
  };
  add(name, {{}, fmt::format("{}", fmt::join(names, ", ")), std::move(description), read, show});
  parameters_.back().form = {ValueForm::kChoice, {}, {}, names};
}

}  // namespace weft
