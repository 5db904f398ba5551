#include "models/memory/address_mapping.h"

namespace weft {
namespace {

class ModuloMapping final : public AddressMapping {
 public:
  [[nodiscard]] Place place_of(std::uint64_t item, unsigned count) const override {
    return {static_cast<unsigned>(item % count), item / count};
  }
};

const PolicyRegistration<ModuloMapping> kModuloMapping{
    "modulo", "Each place in turn, so a stride that shares a factor with their count misses some"};

}  // namespace
}  // namespace weft
