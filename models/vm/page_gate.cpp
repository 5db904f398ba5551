#include "models/vm/page_gate.h"

namespace weft {

void PageGate::grant(std::uint32_t page) {
  stay_of(page) = {effective(), Cycles::never()};
  const auto [first, end] = held_.equal_range(page);
  for (auto held = first; held != end; ++held) {
    replies->receive(effective(), held->second.source, held->second.request);
  }
  held_.erase(first, end);
}

void PageGate::check(Cycles entry, Reply reply) {
  const std::uint32_t page =
      PageRange::touched_by(offset_in_window(reply.request->line) - kManagedStart, 1_B).first;
  const Stay stay = page < stays_.size() ? stays_[page] : Stay{};
  if (stay.from <= entry && entry < stay.until) {
    replies->receive(entry, reply.source, reply.request);
  } else {
    domain_.on_main_thread(reply.source, [this, entry, page, reply] {
      agenda_.at(domain_.clock().time_of(entry + 1_cycles), reply.source,
                 [this, page, reply] { hold(page, reply); });
    });
  }
}

void PageGate::hold(std::uint32_t page, Reply reply) {
  if (stay_of(page).until == Cycles::never()) {  // It has been granted meanwhile.
    replies->receive(effective(), reply.source, reply.request);
    return;
  }
  if (!held_.contains(page)) {
    faults->fault(gpu_, page);
  }
  held_.emplace(page, reply);
}

PageGate::Stay& PageGate::stay_of(std::uint32_t page) {
  stays_.resize(std::max<std::size_t>(stays_.size(), page + 1));
  return stays_[page];
}

}  // namespace weft
