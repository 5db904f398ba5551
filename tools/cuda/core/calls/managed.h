// What a program may say about where its managed memory should be.
#pragma once

#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// As both of CUDA's APIs lay it out.
struct Location {
  enum class Kind : int { Device = 1, Host, HostNode, CurrentHostNode };

  Kind kind;
  int ordinal;
};

void prefetch(Context& cuda, Stream* stream, const Allocation& range, Location to, unsigned flags);

// These are checked, and change nothing.
void advise(Context& cuda, const Allocation& range, unsigned advice);
/// A size of 0 stands for the whole allocation.
void attach(Context& cuda, Stream* stream, const Allocation& range, unsigned flags);

}  // namespace weft::cuda
