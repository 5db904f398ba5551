// Policies: decisions in the model that a config chooses by name.
#pragma once

#include "sim/core/counter.h"
#include "sim/core/registry.h"

namespace weft {

/// The base of every policy's interface, which names itself in a constant `kKind`.
///
/// Each part of the model has an instance of its own, and parts may run on different threads. So a
/// policy keeps its state in members, and its answers follow from that state and its view alone.
class Policy : public Extension, public CounterOwner {
 public:
  static constexpr std::string_view kFamily = "Policies";
};

template <class Concrete>
using PolicyRegistration = Registration<Concrete>;

/// Throws InputError, for a policy that has broken its contract.
[[noreturn]] void reject_answer(std::string_view kind, std::string_view problem);

/// A parameter that names a policy.
template <class Interface>
class PolicyChoice : public ExtensionChoice {
 public:
  PolicyChoice() : PolicyChoice(std::string(Interface::kDefault)) {}
  explicit PolicyChoice(std::string name)
      : ExtensionChoice(Interface::kKind, Extension::kFits, std::move(name)) {}

  /// `owner` reports its counters, under the `section` that the choice stands in.
  [[nodiscard]] std::unique_ptr<Interface> make(CounterOwner& owner,
                                                std::string_view section) const {
    auto policy = make_as<Interface>(names().front());
    owner.adopt_counters(*policy, std::string(section) + "." + names().front());
    return policy;
  }
  /// For a policy whose answers follow from its arguments alone, and so has nothing to count.
  [[nodiscard]] std::unique_ptr<Interface> make() const {
    auto policy = make_as<Interface>(names().front());
    if (!policy->own_counters().empty()) {
      reject_answer(Interface::kKind, "has counters, which its kind cannot report");
    }
    return policy;
  }
};

}  // namespace weft
