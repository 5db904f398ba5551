#pragma once

#include "sim/core/policy.h"
#include "tests/support/helpers.h"

namespace weft::test {

/// The names of all policies of one kind. It is a failure if there is no choice.
template <class Interface>
std::vector<std::string> policies_of() {
  std::vector<std::string> names;
  for (const ExtensionEntry& entry : extension_catalog()) {
    if (entry.kind == Interface::kKind) {
      names.emplace_back(entry.name);
    }
  }
  EXPECT_GE(names.size(), 2U) << Interface::kKind;
  return names;
}

}  // namespace weft::test
