#pragma once

#include <deque>

#include "models/platform/gpu.h"

namespace weft {

/// Notes now and then how much each GPU's parts have been used. It schedules nothing, and so
/// changes no time. However long the run, it keeps a bounded number of samples of each GPU.
class UseSampler {
 public:
  /// Samples each GPU that has issued instructions for long enough since its last sample.
  void offer(Time now, const std::deque<Gpu>& gpus);

  [[nodiscard]] std::vector<UseSample> samples_of(GpuId gpu) const {
    return index_of(gpu) < series_.size() ? series_[index_of(gpu)].samples
                                          : std::vector<UseSample>{};
  }

 private:
  struct Series {
    std::vector<UseSample> samples;
    Time interval = 250_ns;
    Time next;
    std::uint64_t warp_instructions = 0;
  };

  std::vector<Series> series_;
};

}  // namespace weft
