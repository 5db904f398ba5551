// The part of CopyEngine that copies to and from the tiles of a CUDA array.
//
// What follows each other in tiles is a few bytes of each of many rows. So it reads a whole band of
// rows, and then writes it, each in the bursts that suit that side.
#include <algorithm>

#include "models/queue/copy_engine.h"

namespace weft {

void CopyEngine::send_bands(Bytes window) {
  const CopyJob& job = jobs_.front();
  const Strided& tiled = job.to.is_tiled() ? job.to : job.from;
  // Some are read while others are written, however long they are.
  constexpr std::size_t kFewestBands = 4;
  while (sent_ < job.size && (under_way_ < window || bands_.in_use() < kFewestBands)) {
    Band& band = bands_.take();
    band.offset = sent_;
    band.bytes.resize(std::min(job.size - sent_, tiled.band_at(sent_)).count());
    sent_ += Bytes{band.bytes.size()};
    under_way_ += Bytes{band.bytes.size()};
    send_band(band, tlm::TLM_READ_COMMAND, job.from);
  }
}

void CopyEngine::send_band(Band& band, tlm::tlm_command command, const Strided& side) {
  std::vector<Run> runs;
  for (Bytes done; done < Bytes{band.bytes.size()}; done += runs.back().size) {
    const Address start = side.at(band.offset + done);
    runs.push_back({start, done,
                    std::min({Bytes{band.bytes.size()} - done, side.run_at(band.offset + done),
                              room_at(start)})});
  }
  std::ranges::sort(runs, {}, &Run::start);
  for (auto run = runs.begin(); run != runs.end();) {
    Burst& burst = bursts_.take();
    burst.band = &band;
    burst.offset = band.offset;
    burst.source = allocated_on(jobs_.front().from);
    burst.runs.clear();
    burst.buffer.clear();
    const Address start = run->start;
    for (Bytes size;
         run != runs.end() && run->start == start + size && size + run->size <= room_at(start);
         ++run) {
      const auto bytes = std::span{band.bytes}.subspan(run->offset.count(), run->size.count());
      burst.buffer.insert(burst.buffer.end(), bytes.begin(), bytes.end());
      burst.runs.push_back(*run);
      size += run->size;
    }
    CopyOrigin& origin = *burst.get_extension<CopyOrigin>();
    origin.is_fill = origin.is_with_host = origin.moves_page = false;
    ++band.awaited;
    send(burst, command, start);
  }
}

void CopyEngine::take_part_of_band(Burst& burst) {
  Band& band = *std::exchange(burst.band, nullptr);
  const bool has_read = burst.is_read();
  const std::byte* next = burst.buffer.data();
  for (const Run& run : std::span{burst.runs}.first(has_read ? burst.runs.size() : 0)) {
    std::copy_n(next, run.size.count(), &band.bytes[run.offset.count()]);
    next += run.size.count();
  }
  bursts_.give_back(burst);
  if (--band.awaited != 0) {
    return;
  }
  if (has_read) {
    return send_band(band, tlm::TLM_WRITE_COMMAND, jobs_.front().to);
  }
  written_ += Bytes{band.bytes.size()};
  under_way_ -= Bytes{band.bytes.size()};
  bands_.give_back(band);
  if (sent_ < jobs_.front().size || under_way_ != 0_B) {
    return send_bursts();
  }
  const Time earliest = started_ + params_.latency + written_ / params_.array_bandwidth;
  agenda_.at(std::max(now(), earliest), kItself, [this] { finish_job(); });
}

}  // namespace weft
