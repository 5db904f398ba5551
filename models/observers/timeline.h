#pragma once

#include "sim/observe/observer.h"

namespace weft {

/// Keeps the spans of the host, the copy engines and the links.
class Timeline final : public Observer {
 public:
  Timeline() : Observer({Event::Spans, Event::Packets}) {}

  void on_span(const Span& span) override { spans_.push_back(span); }
  void on_packet(const PacketEvent& packet) override;
  void on_run_start(Time now) override;
  void report(Activity& activity) const override;

 private:
  std::vector<Span> spans_;
  std::vector<std::optional<std::size_t>> latest_;  ///< The span of each wire.
};

}  // namespace weft
