#include "models/interconnect/routing.h"

namespace weft {
namespace {

class SpreadRouting final : public Routing {
 public:
  std::size_t choose(const ForkView& fork) override {
    return fork.destination % fork.neighbours.size();
  }
};

const PolicyRegistration<SpreadRouting> kSpreadRouting{
    "spread", "The shortest path; among equals, destinations take the links in turn"};

}  // namespace
}  // namespace weft
