#include "tools/experiment/backend.h"

#include "sim/core/text.h"
#include "sim/runtime/functional_machine.h"

namespace weft {
namespace {

const std::vector<std::string> kBackendNames{"sim", "functional", "cuda", "cpu"};

}  // namespace

BackendKind backend_named(std::string_view name) {
  return static_cast<BackendKind>(index_among(kBackendNames, name));
}

std::string name_of(BackendKind kind) { return kBackendNames.at(index_of(kind)); }

std::unique_ptr<Machine> make_machine(BackendKind kind, const System& system,
                                      MachineOptions options) {
  if (kind == BackendKind::Functional) {
    return std::make_unique<FunctionalMachine>(system.info(), std::move(options));
  }
  return system.build(std::move(options));
}

}  // namespace weft
