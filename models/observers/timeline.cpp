#include "models/observers/timeline.h"

#include <fmt/format.h>

namespace weft {

// A packet that follows closely lengthens the last span by as much. So the spans add up to the busy
// time, and nothing shows more than the gap early.
void Timeline::on_packet(const PacketEvent& packet) {
  // Requests are so many and so short that they are gathered from farther apart.
  const Time gap = packet.data != 0_B ? 100_ns : 10_us;
  latest_.resize(std::max(latest_.size(), packet.wire + 1));
  std::optional<std::size_t>& latest = latest_[packet.wire];
  if (latest && packet.sending.start < spans_[*latest].when.end + gap) {
    spans_[*latest].when.end += packet.sending.length();
    return;
  }
  latest = spans_.size();
  spans_.push_back(
      {"links", fmt::format("{} > {}", packet.from, packet.to), "packets", packet.sending});
}

void Timeline::on_run_start(Time /*now*/) {
  spans_.clear();
  latest_.clear();
}

void Timeline::report(Activity& activity) const {
  activity.spans.insert(activity.spans.end(), spans_.begin(), spans_.end());
}

}  // namespace weft
