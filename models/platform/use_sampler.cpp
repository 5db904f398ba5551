#include "models/platform/use_sampler.h"

#include "models/platform/part_loads.h"

namespace weft {

void UseSampler::offer(Time now, const std::deque<Gpu>& gpus) {
  constexpr std::size_t kMostSamples = 512;
  series_.resize(gpus.size());
  for (std::size_t index = 0; index < gpus.size(); ++index) {
    Series& series = series_[index];
    if (now < series.next) {
      continue;
    }
    series.next = now + series.interval;
    const std::uint64_t issued = gpus[index].warp_instructions();
    if (std::exchange(series.warp_instructions, issued) == issued) {
      continue;
    }
    series.samples.push_back({now, part_use(gpus[index])});
    if (series.samples.size() == kMostSamples) {
      // Samples are running totals, so dropping every other one loses only resolution.
      for (std::size_t kept = 0; kept < kMostSamples / 2; ++kept) {
        series.samples[kept] = std::move(series.samples[2 * kept + 1]);
      }
      series.samples.resize(kMostSamples / 2);
      series.interval = series.interval * 2;
    }
  }
}

}  // namespace weft
