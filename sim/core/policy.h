// Replaceable policies: each is one file that registers itself, and a config chooses it by name.
#pragma once

#include <any>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/plugins.h"

namespace weft {

class Schema;

/// The base of every policy's interface, which names itself in a constant `kKind`.
///
/// Each part of the model has an instance of its own, and parts may run on different threads. So a
/// policy keeps its state in members, and its answers follow from that state and its view alone.
class Policy {
 public:
  virtual ~Policy() = default;
};

struct PolicyEntry {
  std::string_view kind;
  std::string_view name;
  std::string_view description;
  /// `params` is empty, or holds the policy's Params.
  std::unique_ptr<Policy> (*make)(const std::any& params);
  /// Null if it has no parameters.
  void (*describe)(Schema& schema, std::string_view name, std::any& params) = nullptr;
};

/// Ordered by kind, then by name.
const std::vector<PolicyEntry>& policy_catalog();
void register_policy(const PolicyEntry& entry, unsigned interface);

/// Throws InputError, for a policy that has broken its contract.
[[noreturn]] void reject_answer(std::string_view kind, std::string_view problem);

/// A constant of this type registers `Concrete`. Both texts must be literals.
///
/// If the policy has a struct `Params` with `describe`, its constructor takes one. Their keys lie
/// in a section with the policy's name, beside the key that chooses it.
template <class Concrete>
struct PolicyRegistration {
  PolicyRegistration(std::string_view name, std::string_view description) {
    PolicyEntry entry{Concrete::kKind, name, description, nullptr};
    if constexpr (requires { typename Concrete::Params; }) {
      using Params = typename Concrete::Params;
      entry.make = [](const std::any& params) -> std::unique_ptr<Policy> {
        return std::make_unique<Concrete>(params.has_value() ? std::any_cast<Params>(params)
                                                             : Params{});
      };
      entry.describe = [](auto& schema, std::string_view section, std::any& params) {
        schema.group(section, params.has_value() ? std::any_cast<Params&>(params)
                                                 : params.emplace<Params>());
      };
    } else {
      entry.make = [](const std::any&) -> std::unique_ptr<Policy> {
        return std::make_unique<Concrete>();
      };
    }
    register_policy(entry, kPluginInterface);
  }
};

/// The part of PolicyChoice that is the same for every interface.
class NamedPolicy {
 public:
  void describe(Schema& schema, std::string_view key, const std::string& description);

 protected:
  NamedPolicy(std::string_view kind, std::string name) : kind_(kind), name_(std::move(name)) {}
  [[nodiscard]] std::unique_ptr<Policy> make_any() const;

 private:
  std::string_view kind_;
  std::string name_;
  std::map<std::string_view, std::any> params_;  ///< By policy.
};

/// A parameter that names a policy. Names are looked up while the model is built, never later.
template <class Interface>
class PolicyChoice : public NamedPolicy {
 public:
  PolicyChoice() : PolicyChoice(std::string(Interface::kDefault)) {}
  explicit PolicyChoice(std::string name) : NamedPolicy(Interface::kKind, std::move(name)) {}

  [[nodiscard]] std::unique_ptr<Interface> make() const {
    return std::unique_ptr<Interface>(static_cast<Interface*>(make_any().release()));
  }
};

}  // namespace weft
