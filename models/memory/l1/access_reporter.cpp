#include "models/memory/l1/access_reporter.h"

#include "models/memory/l1/line_access.h"
#include "models/memory/l1/pending_load.h"

namespace weft {

void AccessReporter::note_issue(const AccessSite& site, AccessKind kind, StoreId store,
                                const LineAccess& part, const isa::MemoryAccess& access) const {
  const bool has_data = kind == AccessKind::Write && access.data != nullptr;
  LineData data{};
  if (has_data) {
    store_in(data, access, part);
  }
  observers_.tell(AccessEvent{.stage = AccessEvent::Stage::Issue,
                              .kind = kind,
                              .line = part.line,
                              .bytes = bytes_in(access, part),
                              .data = has_data ? data.data() : nullptr,
                              .time = now_,
                              .site = site,
                              .store = kind == AccessKind::Read ? StoreId{} : store});
}

void AccessReporter::note_delivery(const PendingLoad& load, isa::LaneMask lanes, Address line,
                                   const LineData& bytes, const char* answered_by) const {
  ByteMask read;
  isa::for_each_bit(lanes, [&](unsigned lane) { read.add(load.offsets[lane], load.target.bytes); });
  observers_.tell(AccessEvent{.stage = AccessEvent::Stage::Delivery,
                              .kind = AccessKind::Read,
                              .line = line,
                              .bytes = read,
                              .data = load.target.data != nullptr ? bytes.data() : nullptr,
                              .time = now_,
                              .site = load.site,
                              .answered_by = answered_by != nullptr ? answered_by : ""});
}

}  // namespace weft
