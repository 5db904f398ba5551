#pragma once

#include <vector>

#include "models/base/pool.h"
#include "models/interconnect/payload.h"

namespace weft {

/// Stands in for the memory manager that weftsim's own payloads lack. A standard target may acquire
/// a payload and keep it after its response, when the original is already in use again.
class ManagedCopies final : private tlm::tlm_mm_interface {
 public:
  /// Acquires the payload, or a copy if it has no memory manager, and returns that.
  Payload& lend(Payload& original);
  /// Releases what `lend` gave, and returns the original with the response in it.
  Payload& take_back(Payload& lent);

 private:
  struct Copy final : Payload {
    const ManagedCopies* lender = nullptr;
    Payload* original = nullptr;
    std::vector<unsigned char> data;
    std::vector<unsigned char> enables;
  };

  void free(Payload* payload) override;

  Pool<Copy> copies_;
};

}  // namespace weft
