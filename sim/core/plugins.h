// Plug-ins: shared modules that register policies and workloads as they are loaded.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/files.h"

namespace weft {

/// Raise it with any change to the headers that plug-ins compile against.
constexpr unsigned kPluginInterface = 3;

/// Loads the plug-ins that WEFTSIM_PLUGINS names, between colons, and then `files`. It leaves all
/// their absolute paths in that variable, so that child processes get the same ones. A file is
/// loaded once, however often it is named. Every Experiment calls it first. Throws InputError.
void load_plugins(const std::vector<Path>& files = {});

/// In the order in which they were loaded.
const std::vector<Path>& loaded_plugins();

/// Where a plug-in keeps its kernels' listings and cubins: NAME.kernels beside NAME.so.
Path kernels_folder_of(const Path& plugin);

/// Whether a registry may take an entry that was compiled against `interface`. Registration runs
/// in static constructors, which must not throw, so `load_plugins` reports the refusals.
bool admit_registration(std::string_view kind, std::string_view name, bool is_taken,
                        unsigned interface);

}  // namespace weft
