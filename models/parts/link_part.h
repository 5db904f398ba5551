// A part between a GPU and one of its links.
#pragma once

#include <span>

#include "models/parts/part.h"
#include "sim/observe/events.h"

namespace weft {

class PartMeter;

/// One half of a transaction on the fabric: a kernel's access to a line, or a burst of a copy.
struct Packet {
  const AccessKind kind;
  const bool is_response;
  const Address address;
  const Time time;  ///< When it reaches the part.
  /// Of the data that it carries. A read's request has none, and nor has a write's response.
  const Bytes size;
  /// Those bytes. Empty where they are not known: in a replay, for atomics, and for migrations.
  const std::span<const std::byte> data;

  /// What the data take on every link of the way. It is `size` until a part changes it.
  Bytes wire_size;
  Time delay{};  ///< What the part adds. Later packets wait behind it.
};

/// It sees each packet of one link, and may change its time and its size on the wire. Each
/// direction's packets come in their order, but one direction may be ahead of the other.
class LinkPart : public Part {
 public:
  static constexpr std::string_view kKind = "link part";
  static constexpr unsigned kFits = positions(Position::GpuToFabric);

  /// On its way from the GPU to the link.
  virtual void on_outbound(Packet& /*packet*/) {}
  virtual void on_inbound(Packet& /*packet*/) {}

 protected:
  /// Takes the resource of the packet's direction for so long, after all earlier uses, and delays
  /// the packet until that ends. Results show its use, and can name the part as the bottleneck.
  void occupy(Packet& packet, Time duration);

 private:
  friend class LinkParts;

  PartMeter* meter_ = nullptr;  ///< Of the packet's direction.
  Time* free_ = nullptr;
};

}  // namespace weft
