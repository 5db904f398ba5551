// Plug-ins: shared modules that register policies, parts, observers and workloads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/files.h"

namespace weft {

/// Loads the plug-ins that WEFTSIM_PLUGINS names, between colons, and then `files`. It leaves all
/// their absolute paths in that variable, so that child processes get the same ones. A file is
/// loaded once, however often it is named. Every Experiment calls it first. Throws InputError.
void load_plugins(const std::vector<Path>& files = {});

/// In the order in which they were loaded.
const std::vector<Path>& loaded_plugins();

/// Where a plug-in keeps its kernels' listings and cubins: NAME.kernels beside NAME.so.
Path kernels_folder_of(const Path& plugin);

// Whether a registry may take an entry. Registration runs in static constructors, which must not
// throw, so `load_plugins` reports the refusals.

/// To be asked before the entry is read, since another interface may lay it out otherwise.
bool admit_interface(unsigned interface);
bool admit_name(std::string_view kind, std::string_view name, bool is_taken);

}  // namespace weft
