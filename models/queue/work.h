// The interfaces through which command queues hand out work.
#pragma once

#include <memory>

#include "models/base/component.h"
#include "sim/core/address.h"
#include "sim/isa/grid.h"

namespace weft {

struct KernelJob {
  std::shared_ptr<isa::Grid> grid;
  std::function<void(Time end, std::uint64_t warp_instructions)> done;
};

class KernelRunner : public virtual sc_core::sc_interface {
 public:
  virtual void run(KernelJob job) = 0;
};

struct CopyJob {
  Address to;
  Address from;
  Bytes size;
  Completion done;
};

/// Whatever moves bytes: a copy engine, or the host's processor. Each does one job at a time.
class CopyRunner : public virtual sc_core::sc_interface {
 public:
  virtual void run(CopyJob job) = 0;
};

}  // namespace weft
