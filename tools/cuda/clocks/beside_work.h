// The stretch after a call that has left the GPUs work, which the wall clock leaves out.
//
// On a card the program's own code would run beside that work. Here it would be added to it, slowed
// by caches that the simulator has emptied, and lengthen every turn of a loop of launches.
#pragma once

#include "tools/cuda/clocks/wall_clock.h"

namespace weft::cuda::clocks {

/// The clock must be held. Returns the grace with which to release it.
Grace begin_stretch_beside_work(WallClock& wall);
/// Extends this thread's stretch, if that has only run out because this computer had other work.
void excuse_preemption(WallClock& wall);
void end_stretch_beside_work();

}  // namespace weft::cuda::clocks
