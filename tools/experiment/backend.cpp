#include "tools/experiment/backend.h"

#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/runtime/functional_machine.h"

namespace weft {
namespace {

const std::vector<std::string> kBackendNames{"sim", "functional"};

}  // namespace

BackendKind backend_named(std::string_view name) {
  const auto found = std::find(kBackendNames.begin(), kBackendNames.end(), lower_case(name));
  if (found == kBackendNames.end()) {
    throw InputError(fmt::format("--backend: there is no backend {}; {}", in_quotes(name),
                                 suggest(name, kBackendNames)));
  }
  return static_cast<BackendKind>(found - kBackendNames.begin());
}

std::string name_of(BackendKind kind) { return kBackendNames.at(index_of(kind)); }

std::unique_ptr<Machine> make_machine(BackendKind kind, const System& system,
                                      MachineOptions options) {
  if (kind == BackendKind::Functional) {
    return std::make_unique<FunctionalMachine>(system.device(), system.gpus(), std::move(options));
  }
  return system.build(std::move(options));
}

}  // namespace weft
