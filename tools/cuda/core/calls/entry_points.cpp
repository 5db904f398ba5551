#include "tools/cuda/core/calls/entry_points.h"

#include <dlfcn.h>

#include "tools/cuda/core/calls/devices.h"
#include "tools/cuda/launcher/driver_calls.h"

namespace weft::cuda {
namespace {

/// The face lies beside the core.
void* open_driver_face() {
  Dl_info core{};
  ::dladdr(reinterpret_cast<void*>(&open_driver_face), &core);
  const Path file = Path{core.dli_fname}.replace_filename(launcher::kDriverStandIn);
  return ::dlopen(file.c_str(), RTLD_NOW);
}

void* driver_symbol(const std::string& symbol) {
  static void* const face = open_driver_face();
  return face != nullptr ? ::dlsym(face, symbol.c_str()) : nullptr;
}

void* function_for(std::string_view symbol, bool has_own_default_stream) {
  for (const char* suffix : {"_ptsz", "_ptds"}) {
    if (void* twin =
            has_own_default_stream ? driver_symbol(std::string{symbol} + suffix) : nullptr) {
      return twin;
    }
  }
  return driver_symbol(std::string{symbol});
}

}  // namespace

Status find_entry_point(const char* name, void** function, int version, std::uint64_t flags,
                        Lookup* lookup) {
  constexpr std::uint64_t kPerThread = 2;
  if (name == nullptr || function == nullptr || flags > kPerThread || version > kDriverVersion) {
    return Status::InvalidValue;
  }
  std::string_view symbol;
  Lookup failure = Lookup::NotFound;
  for (const launcher::ListedCall& call : launcher::driver_calls()) {
    if (call.name() == name) {
      failure = Lookup::TooOld;
      symbol = call.since <= version ? call.symbol : symbol;
    }
  }
  const bool is_per_thread =
      flags == kPerThread || (flags == 0 && this_thread().has_own_default_stream);
  *function = symbol.empty() ? nullptr : function_for(symbol, is_per_thread);
  if (lookup != nullptr) {
    *lookup = *function != nullptr ? Lookup::Found : failure;
  }
  return Status::Success;
}

}  // namespace weft::cuda
