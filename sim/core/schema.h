// Parameters, declared once. Validation, `describe` and the reference page all come from here.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/files.h"
#include "sim/core/value_text.h"

namespace weft {

/// A parameter's value for output. Quantities are text with their unit; unset values are empty.
using ParameterValue = std::variant<std::monostate, bool, std::uint64_t, double, std::string>;

std::string to_text(const ParameterValue& value);

/// What a parameter accepts, for programs to read.
struct ValueForm {
  enum Kind { kText, kFlag, kWhole, kReal, kQuantity, kChoice, kHex, kList, kNames };

  Kind kind = kText;
  ParameterValue lowest{};  ///< Of a number or a quantity.
  ParameterValue highest{};
  std::vector<std::string> choices{};
};

struct Parameter {
  std::string key;      ///< Dotted, from the schema's root.
  std::string accepts;  ///< The unit and range, or the choices.
  std::string description;
  /// Stores a value, or throws InputError. A relative path is taken from `folder`.
  std::function<void(std::string_view text, const Path& folder)> read;
  std::function<ParameterValue()> value;
  /// Only for a list: adds the parameters of an item, whose keys go on with its number.
  std::function<void(class Schema&, unsigned index)> add_item{};
  ValueForm form{};
};

template <class T>
struct Range {
  T lowest;
  T highest;
};

/// The parameters of one or more structs, which must outlive it.
///
/// A struct takes part by having `void describe(Schema&)`. Rules that span several of its
/// parameters go in `void validate() const`, which throws SettingError with the local key.
class Schema {
 public:
  template <class Params>
  explicit Schema(Params& params, std::string_view name = {}) {
    group(name, params);
  }

  template <class T>
  void number(std::string_view name, T& value, Range<std::type_identity_t<T>> range,
              std::string description) {
    const std::string limits =
        to_text(shown(range.lowest)) + " to " + to_text(shown(range.highest));
    const auto read = [&value, range, limits](std::string_view text, const Path&) {
      const T given = parse<T>(text);
      if (given < range.lowest || given > range.highest) {
        throw InputError(to_text(shown(given)) + " is out of range; use " + limits);
      }
      value = given;
    };
    add(name, {{}, limits, std::move(description), read, [&value] { return shown(value); }});
    const auto kind = std::is_integral_v<T> ? ValueForm::kWhole : ValueForm::kReal;
    parameters_.back().form = {std::is_arithmetic_v<T> ? kind : ValueForm::kQuantity,
                               shown(range.lowest), shown(range.highest)};
  }

  /// A number that may be left out.
  template <class T>
  void number(std::string_view name, std::optional<T>& value, Range<std::type_identity_t<T>> range,
              std::string description) {
    const auto given = std::make_shared<T>();
    number(name, *given, range, std::move(description));
    Parameter& parameter = parameters_.back();
    parameter.read = [&value, given, read = parameter.read](std::string_view text, const Path& in) {
      read(text, in);
      value = *given;
    };
    parameter.value = [&value] { return value ? shown(*value) : ParameterValue{}; };
  }

  /// Numbered items, written as a YAML list or as a map from numbers. An item starts as what
  /// `first` holds once all settings outside lists are stored. An item is a text, or has
  /// `describe`.
  template <class Item>
  void list(std::string_view name, std::map<unsigned, Item>& items, const Item& first,
            unsigned most, const std::string& description) {
    const auto add_item = [&items, &first, most, key = prefix_ + std::string(name)](
                              Schema& schema, unsigned index) {
      if (index >= most) {
        throw InputError("the limit is " + std::to_string(most) + " items, numbered from 0");
      }
      if (!schema.items_.insert(key + "." + std::to_string(index)).second) {
        return;
      }
      const std::string outer = std::exchange(schema.prefix_, key + ".");
      Item& item = items.try_emplace(index, first).first->second;
      if constexpr (std::is_same_v<Item, std::string>) {
        schema.text(std::to_string(index), item, "An item of " + key);
      } else {
        schema.group(std::to_string(index), item);
      }
      schema.prefix_ = outer;
    };
    add_list(name, description, add_item);
    for (const auto& entry : items) {
      add_item(*this, entry.first);
    }
  }

  template <class Enum>
  void choice(std::string_view name, Enum& value,
              const std::vector<std::pair<std::string, std::type_identity_t<Enum>>>& options,
              const std::string& description) {
    std::vector<std::string> names;
    names.reserve(options.size());
    for (const auto& option : options) {
      names.push_back(option.first);
    }
    const auto select = [&value, options](std::size_t index) { value = options[index].second; };
    const auto is_selected = [&value, options](std::size_t index) {
      return value == options[index].second;
    };
    add_choice(name, names, select, is_selected, description);
  }

  /// Any number of the `known` names, in order: a YAML list, or a text with commas, or `none`.
  void names(std::string_view name, std::vector<std::string>& value,
             const std::vector<std::string>& known, std::string description);
  void flag(std::string_view name, bool& value, std::string description);
  void text(std::string_view name, std::string& value, std::string description);
  void path(std::string_view name, Path& value, std::string description);
  /// Bytes in hex, of one of the given lengths.
  void hex(std::string_view name, std::vector<std::byte>& value,
           const std::vector<std::size_t>& lengths, std::string description);

  template <class Params>
  void group(std::string_view name, Params& params) {
    const std::string outer = prefix_;
    prefix_ += name.empty() ? "" : std::string(name) + ".";
    params.describe(*this);
    if constexpr (requires { params.validate(); }) {
      rules_.push_back({prefix_, [&params] { params.validate(); }});
    }
    prefix_ = outer;
  }

  /// What the latest parameter is to add when it refuses a text.
  void advise(std::function<std::string(std::string_view text)> advice);

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] const Parameter* find(std::string_view key) const;
  /// The list that the key names an item of, or a key in an item of.
  [[nodiscard]] const Parameter* list_around(std::string_view key) const;
  /// Makes sure that the item which the key names exists. Throws InputError.
  void add_item_for(std::string_view key);

  /// Applies every group's rules, innermost first. Throws SettingError with the full key.
  void validate() const;

 private:
  struct Rule {
    std::string prefix;
    std::function<void()> check;
  };

  template <class T>
  static ParameterValue shown(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      return value;
    } else if constexpr (std::is_integral_v<T>) {
      return std::uint64_t{value};
    } else {
      return exact(value);
    }
  }

  void add(std::string_view name, Parameter parameter);
  void add_list(std::string_view name, const std::string& description,
                std::function<void(Schema&, unsigned)> add_item);
  void add_choice(std::string_view name, const std::vector<std::string>& names,
                  const std::function<void(std::size_t)>& select,
                  const std::function<bool(std::size_t)>& is_selected, std::string description);

  std::string prefix_;
  std::vector<Parameter> parameters_;
  std::vector<Rule> rules_;
  std::set<std::string> items_;
};

}  // namespace weft
