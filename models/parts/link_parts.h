#pragma once

#include "models/interconnect/fabric_port.h"
#include "models/parts/part_shop.h"

namespace weft {

/// The parts between a GPU and one of its links. Like a link, it needs no events of its own: each
/// direction has one sender, whose order is already fixed.
class LinkParts final : public Component {
 public:
  LinkParts(const ModuleName& name, PartShop& shop, const PartChoice& choice, const Place& place,
            bool moves_data);

  FabricPort to_gpu;
  FabricPort to_link;

 private:
  struct Direction {
    PartMeter* meter;
    Time free{};
    Time last_delayed{};  ///< When the latest packet that was delayed leaves.
  };
  struct Stage {
    std::unique_ptr<LinkPart> part;
    Direction out;
    Direction in;
  };

  /// Returns when the payload leaves the part.
  Time pass(Stage& stage, bool is_outbound, Payload& payload, Leg leg, Time arrival) const;

  bool moves_data_;
  std::vector<Stage> stages_;  ///< From the GPU outwards.
};

}  // namespace weft
