#pragma once

#include <sys/types.h>

#include "sim/memory/allocation_map.h"
#include "sim/os/descriptor.h"

namespace weft {

/// A host program that runs in another process than its driver.
///
/// Memory that the driver gives it lies at the same addresses in both. Its own memory is read and
/// written from afar.
class DistantProcess {
 public:
  virtual ~DistantProcess() = default;

  [[nodiscard]] virtual pid_t process() const = 0;
  /// The name here of one of its own pointers, for the functions of host_bytes.h.
  [[nodiscard]] virtual Address name_of(Address pointer) const = 0;
  /// Has it map a memory file there. Throws std::bad_alloc.
  virtual void share(const Allocation& pages, const Descriptor& file) = 0;
  virtual void unshare(Address start) = 0;
};

}  // namespace weft
