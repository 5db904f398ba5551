#include "models/interconnect/routing.h"

namespace weft {
namespace {

class FewestHops final : public Routing {};

const PolicyRegistration<FewestHops> kFewestHops{
    "fewest-hops", "The shortest path; among equals, the link that is listed first"};

}  // namespace
}  // namespace weft
