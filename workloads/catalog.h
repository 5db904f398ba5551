#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sim/core/plugin_interface.h"
#include "sim/runtime/workload.h"

namespace weft {

struct WorkloadKind {
  std::string_view name;
  std::string_view description;
  std::unique_ptr<Workload> (*make)();
};

/// Every workload that a config can name.
std::span<const WorkloadKind> workload_catalog();
void register_workload(const WorkloadKind& kind, unsigned interface);

template <class Concrete>
std::unique_ptr<Workload> make_workload() {
  return std::make_unique<Concrete>();
}

/// A constant of this type in a plug-in adds `Concrete` to the catalog. The texts must be literals.
template <class Concrete>
struct WorkloadRegistration {
  WorkloadRegistration(std::string_view name, std::string_view description) {
    register_workload({name, description, make_workload<Concrete>}, kPluginInterface);
  }
};

}  // namespace weft
