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
  void* const face = ::dlopen(file.c_str(), RTLD_NOW);
  if (face == nullptr) {
    throw InputError("the stand-in " + file.string() + " is missing or damaged");
  }
  return face;
}

void* driver_symbol(const std::string& symbol) {
  static void* const face = open_driver_face();
  return ::dlsym(face, symbol.c_str());
}

}  // namespace

EntryPoint find_entry_point(const char* name, int version, std::uint64_t flags) {
  constexpr std::uint64_t kPerThread = 2;
  require(name != nullptr && flags <= kPerThread && version <= kDriverVersion);
  const launcher::ListedCall* newest = nullptr;
  bool is_known = false;
  for (const launcher::ListedCall& call : launcher::driver_calls()) {
    if (call.name() == name) {
      is_known = true;
      if (call.since <= version && (newest == nullptr || call.since > newest->since)) {
        newest = &call;
      }
    }
  }
  if (newest == nullptr) {
    return {nullptr, is_known ? Lookup::TooOld : Lookup::NotFound};
  }
  const std::string symbol{newest->symbol};
  if (flags == kPerThread || (flags == 0 && this_thread().has_own_default_stream)) {
    for (const char* suffix : {"_ptsz", "_ptds"}) {
      if (void* const twin = driver_symbol(symbol + suffix)) {
        return {twin, Lookup::Found};
      }
    }
  }
  return {driver_symbol(symbol), Lookup::Found};
}

}  // namespace weft::cuda
