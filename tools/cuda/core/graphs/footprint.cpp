#include "tools/cuda/core/graphs/footprint.h"

namespace weft::cuda {

void Footprint::reserve(QueuePosition end, Bytes size, const Lasting& lasting) {
  std::vector<std::size_t> taken;
  for (std::size_t index = 0; kPoolGranule * taken.size() < size; ++index) {
    if (index == granules_.size()) {
      granules_.push_back({end});
    }
    Granule& granule = granules_[index];
    if (granule.holders.empty() &&
        (granule.last_use.queue == end.queue || driver_->has_reached(granule.last_use))) {
      granule.last_use = end;
      taken.push_back(index);
    }
  }
  Bytes offset;
  for (const Allocation& memory : lasting) {
    for (std::size_t part = offset.count() / kPoolGranule.count();
         kPoolGranule * part < offset + memory.size; ++part) {
      granules_[taken.at(part)].holders.push_back(memory.start);
    }
    offset += memory.size;
  }
  note_size();
}

void Footprint::release(Address start, QueuePosition end) {
  for (Granule& granule : granules_) {
    if (std::erase(granule.holders, start) != 0) {
      granule.last_use = end;
    }
  }
}

void Footprint::trim() {
  std::erase_if(granules_, [&](const Granule& granule) {
    return granule.holders.empty() && driver_->has_reached(granule.last_use);
  });
  note_size();
}

void Footprint::note_size() {
  used.set(kPoolGranule * granules_.size());
  reserved.set(used.now());
}

}  // namespace weft::cuda
