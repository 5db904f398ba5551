// Policies, parts and observers: each is one file that registers itself, and a config chooses it by
// name. Built-in ones and those of plug-ins use the same way.
#pragma once

#include <any>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/core/plugin_interface.h"
#include "sim/core/schema.h"

namespace weft {

/// The base of all that can be registered. Each interface under it names itself in the constants
/// `kFamily`, such as "Policies", and `kKind`.
class Extension {
 public:
  /// The positions in the machine that it can take, a bit each.
  static constexpr unsigned kFits = ~0U;
  /// Whether a key that takes several names starts out with it.
  static constexpr bool kIsDefault = false;
  /// What its constructor may take as its first argument, to learn where it stands.
  struct Surroundings {};

  virtual ~Extension() = default;
};

struct ExtensionEntry {
  std::string_view family;
  std::string_view kind;
  std::string_view name;
  std::string_view description;
  unsigned fits = Extension::kFits;
  bool is_default = false;
  /// `params` is empty, or holds its Params. `surroundings` points to those of its interface.
  std::unique_ptr<Extension> (*make)(const std::any& params,
                                     const std::any& surroundings) = nullptr;
  /// Null if it has no parameters.
  void (*describe)(Schema& schema, std::string_view section, std::any& params) = nullptr;
};

/// Ordered by family, kind and name.
const std::vector<ExtensionEntry>& extension_catalog();
void register_extension(const ExtensionEntry& entry, unsigned interface);

/// A constant of this type registers `Concrete`. Both texts must be literals.
///
/// If it has a struct `Params` with `describe`, its constructor takes one, after any surroundings.
/// Their keys lie in a section with its name, beside the key that chooses it.
template <class Concrete>
class Registration {
 public:
  Registration(std::string_view name, std::string_view description) {
    ExtensionEntry entry{Concrete::kFamily, Concrete::kKind, name,
                         description,       Concrete::kFits, Concrete::kIsDefault};
    if constexpr (requires { typename Concrete::Params; }) {
      using Params = typename Concrete::Params;
      entry.make = [](const std::any& params, const std::any& surroundings) {
        return make(surroundings, params.has_value() ? std::any_cast<Params>(params) : Params{});
      };
      entry.describe = [](Schema& schema, std::string_view section, std::any& params) {
        schema.group(section, params.has_value() ? std::any_cast<Params&>(params)
                                                 : params.emplace<Params>());
      };
    } else {
      entry.make = [](const std::any&, const std::any& surroundings) { return make(surroundings); };
    }
    register_extension(entry, kPluginInterface);
  }

 private:
  template <class... Params>
  static std::unique_ptr<Extension> make(const std::any& surroundings, const Params&... params) {
    using Surroundings = const typename Concrete::Surroundings;
    if constexpr (std::is_constructible_v<Concrete, const Params&...>) {
      return std::make_unique<Concrete>(params...);
    } else {
      static_assert(std::is_constructible_v<Concrete, Surroundings&, const Params&...>,
                    "it needs a public constructor that takes its Params, if it has any, and no "
                    "pure virtual function");
      return std::make_unique<Concrete>(*std::any_cast<Surroundings*>(surroundings), params...);
    }
  }
};

/// A parameter that names extensions of one kind, with the parameters of all that it could name.
/// Names are looked up while the model is built, never later.
class ExtensionChoice {
 public:
  /// Of exactly one.
  ExtensionChoice(std::string_view kind, unsigned position, std::string name);
  /// Of any number, in order.
  ExtensionChoice(std::string_view kind, unsigned position);

  void describe(Schema& schema, std::string_view key, const std::string& description);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Throws InputError.
  [[nodiscard]] std::unique_ptr<Extension> make_named(const std::string& name,
                                                      const std::any& surroundings) const;
  /// The same, where all that it could name have this interface.
  template <class Interface>
  [[nodiscard]] std::unique_ptr<Interface> make_as(
      const std::string& name, const typename Interface::Surroundings& surroundings = {}) const {
    return std::unique_ptr<Interface>(
        static_cast<Interface*>(make_named(name, &surroundings).release()));
  }

 private:
  [[nodiscard]] std::vector<const ExtensionEntry*> candidates() const;

  std::string_view kind_;
  unsigned position_;
  bool takes_many_;
  std::vector<std::string> names_;
  std::map<std::string_view, std::any> params_;  ///< By name.
};

}  // namespace weft
