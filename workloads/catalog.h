#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "sim/runtime/workload.h"

namespace weft {

struct WorkloadKind {
  std::string_view name;
  std::string_view description;
  std::unique_ptr<Workload> (*make)();
};

/// Every workload that a config can name.
std::span<const WorkloadKind> workload_catalog();

}  // namespace weft
