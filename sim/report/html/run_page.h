// The page for one run, and its parts. Each part is empty if the activity has nothing for it.
#pragma once

#include "sim/report/html/page.h"
#include "sim/report/profile.h"
#include "sim/report/result.h"

namespace weft::html {

std::string run_page(const Result& result);

/// Those of the GPUs that ran kernels, by name.
using KernelProfiles = std::vector<std::pair<std::string, KernelProfile>>;

/// The canvases that the page's script draws the timeline on, with its data.
Markup timeline_part(const Activity& activity);
Markup utilisation_part(const Activity& activity);
/// The machine's graph, with each link's load, and the same as a table.
Markup topology_part(const Activity& activity);
Markup traffic_part(const Activity& activity);
Markup collectives_part(const Activity& activity);
/// The allocations whose pages can move, and a map of where those lay.
Markup pages_part(const Activity& activity);
Markup stalls_part(const KernelProfiles& profiles);
Markup roofline_part(const Activity& activity);
Markup energy_part(const Activity& activity);
Markup kernels_part(const Activity& activity);
Markup hot_instructions_part(const Activity& activity);

}  // namespace weft::html
