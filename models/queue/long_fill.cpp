#include "models/queue/long_fill.h"

#include <cmath>

namespace weft {
namespace {

/// How long other work can go unnoticed.
constexpr Bytes kSlice = 256_KiB;

/// By then the L2 writes back as much as it takes, and DRAM's queues have filled.
Bytes to_settle(const LongFill::Site& site) { return site.l2_size + 8_MiB; }

/// The L2 turns over a whole number of times in it, since its sets do that unevenly.
Bytes steady_stretch(const LongFill::Site& site) {
  return Bytes{round_up((24_MiB).count(), site.l2_size.count())};
}

Bytes sent_in_bursts(const LongFill::Site& site, Bytes window) {
  return to_settle(site) + steady_stretch(site) + window * 2;
}

}  // namespace

bool LongFill::suits(const Site& site, const CopyJob& job, Bytes window) {
  return job.fill && is_gpu_address(job.to) && !job.to.has_gaps() && !job.to.is_tiled() &&
         job.size > sent_in_bursts(site, window) + site.l2_size + kSlice && site.other_work();
}

LongFill::LongFill(const Site& site, CopyJob& job, Bytes window)
    : site_(site),
      other_work_(site.other_work()),
      value_(job.fill.value()),
      front_{job.to.start(), Bytes{(job.size - sent_in_bursts(site, window)).count() /
                                   kSlice.count() * kSlice.count()}} {
  job.to = job.from = front_.end();
  job.size -= front_.size;
}

void LongFill::note_written(Bytes written, Time now) {
  if (!first_ && written >= to_settle(site_)) {
    first_ = {written, now};
    site_.gpu.for_each_counter(
        [&](Counter& counter) { counts_.emplace_back(&counter, counter.value()); });
  } else if (first_ && !steady_ && written - first_->written >= steady_stretch(site_)) {
    steady_ = {written - first_->written, now - first_->time};
    for (auto& [counter, count] : counts_) {
      count = counter->value() - std::min(count, counter->value());
    }
  }
}

std::optional<LongFill::Slice> LongFill::take_slice() {
  if (!steady_ || skipped_ == front_.size || site_.other_work() != other_work_) {
    return std::nullopt;
  }
  const Address start = front_.start + std::exchange(skipped_, skipped_ + kSlice);
  if (site_.memory != nullptr) {
    site_.memory->store_of(start).fill(start, kSlice, value_);
  }
  return Slice{start, kSlice, from_seconds(seconds(steady_->time) * (kSlice / steady_->written))};
}

void LongFill::finish(CopyJob& job) {
  if (steady_) {
    for (const auto& [counter, count] : counts_) {
      counter->add(static_cast<std::uint64_t>(
          std::llround(static_cast<double>(count) * (skipped_ / steady_->written))));
    }
  }
  job.to = job.from = front_.start + skipped_;
  job.size = front_.size - skipped_;
}

}  // namespace weft
