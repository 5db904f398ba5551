#include "models/gpu/block_dispatch.h"

namespace weft {
namespace {

class PackedDispatch final : public BlockDispatch {
 public:
  std::optional<unsigned> place(const DispatchView& gpu) override {
    for (unsigned sm = 0; sm < gpu.sms(); ++sm) {
      if (gpu.fits(sm)) {
        return sm;
      }
    }
    return std::nullopt;
  }
};

const PolicyRegistration<PackedDispatch> kPackedDispatch{
    "packed", "Fills one SM before the next, so that neighbouring blocks share an L1"};

}  // namespace
}  // namespace weft
