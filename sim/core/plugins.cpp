#include "sim/core/plugins.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "sim/core/error.h"
#include "sim/core/file_guard.h"
#include "sim/core/plugin_interface.h"
#include "sim/core/text.h"

namespace weft {
namespace {

constexpr const char* kPluginVariable = "WEFTSIM_PLUGINS";
// A name may become a part of a dotted key.
constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_";

struct PluginState {
  std::vector<Path> loaded;
  unsigned registrations = 0;
  std::string refusal;
};

PluginState& plugin_state() {
  static PluginState state;
  return state;
}

/// Returns what is wrong, or nothing.
std::string open_plugin(const Path& file) {
  PluginState& state = plugin_state();
  std::error_code failure;
  const Path path = std::filesystem::canonical(file, failure);
  if (failure) {
    return failure.message();
  }
  if (std::find(state.loaded.begin(), state.loaded.end(), path) != state.loaded.end()) {
    return {};
  }
  if (!std::filesystem::is_regular_file(path, failure)) {
    return "it is not a file; name the .so that weftsim_add_plugin built";
  }
  if (path.string().find(':') != std::string::npos) {
    return fmt::format("{} cannot hold a path with a colon; rename it", kPluginVariable);
  }
  state.registrations = 0;
  // It is never closed: the registries point into it.
  if (::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    return fmt::format("{}; build it against this weftsim", ::dlerror());
  }
  if (!state.refusal.empty()) {
    return std::exchange(state.refusal, {});
  }
  if (state.registrations == 0) {
    return "it registers no policy, part, observer or workload";
  }
  state.loaded.push_back(path);
  return {};
}

void load_plugin(const Path& file, std::string_view named_by) {
  guard_input(file);
  if (const std::string problem = open_plugin(file); !problem.empty()) {
    throw InputError(
        fmt::format("{}: cannot load the plug-in {}: {}", named_by, file.string(), problem));
  }
}

}  // namespace

void load_plugins(const std::vector<Path>& files) {
  // What is linked into the program has registered before this.
  if (const std::string refusal = std::exchange(plugin_state().refusal, {}); !refusal.empty()) {
    throw InputError(refusal);
  }
  const char* variable = std::getenv(kPluginVariable);
  const std::string inherited = variable != nullptr ? variable : "";
  for (const std::string_view file : split(inherited, ':')) {
    if (!file.empty()) {
      load_plugin(file, kPluginVariable);
    }
  }
  for (const Path& file : files) {
    load_plugin(file, "--plugin");
  }
  // Only on a change, since a user's program may have threads that read the environment.
  const std::vector<std::string> paths(loaded_plugins().begin(), loaded_plugins().end());
  if (const std::string all = fmt::format("{}", fmt::join(paths, ":")); all != inherited) {
    ::setenv(kPluginVariable, all.c_str(), 1);
  }
}

const std::vector<Path>& loaded_plugins() { return plugin_state().loaded; }

Path kernels_folder_of(const Path& plugin) { return Path{plugin}.replace_extension(".kernels"); }

bool admit_interface(unsigned interface) {
  if (interface != kPluginInterface) {
    plugin_state().refusal =
        fmt::format("it was built for plug-in interface {:08x}, not {:08x}; build it again",
                    interface, kPluginInterface);
  }
  return interface == kPluginInterface;
}

bool admit_name(std::string_view kind, std::string_view name, bool is_taken) {
  PluginState& state = plugin_state();
  if (name.empty() || name.find_first_not_of(kNameCharacters) != std::string_view::npos) {
    state.refusal = fmt::format("the {} {} needs a name of small letters, digits, - and _", kind,
                                in_quotes(name));
    return false;
  }
  if (is_taken) {
    state.refusal =
        fmt::format("the {} {} exists already; choose another name", kind, in_quotes(name));
    return false;
  }
  ++state.registrations;
  return true;
}

}  // namespace weft
