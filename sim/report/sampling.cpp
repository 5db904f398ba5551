// What a result says about the kernels that were sampled, and those that were not.
#include <fmt/format.h>

#include "sim/core/value_text.h"
#include "sim/report/result.h"

namespace weft {

std::optional<KernelSampling> sampling_of(const Activity& activity) {
  KernelSampling total;
  for (const KernelRecord& kernel : activity.kernels) {
    if (kernel.was_sampled()) {
      total.timed_blocks += kernel.sampling->timed_blocks;
      total.untimed_blocks += kernel.sampling->untimed_blocks;
      total.extrapolated += kernel.sampling->extrapolated;
      total.error += kernel.sampling->error;
      total.met_other_work |= kernel.sampling->met_other_work;
    }
  }
  return total.untimed_blocks != 0 ? std::optional{total} : std::nullopt;
}

std::vector<Finding> sampling_findings(const Activity& activity) {
  std::vector<Finding> findings;
  if (const auto total = sampling_of(activity)) {
    findings.push_back(
        {"sampled",
         fmt::format("{} of the sampled kernels' {} blocks ran without timing; their {} and their "
                     "share of the counters are extrapolated, and that time may be off by {}",
                     total->untimed_blocks, total->timed_blocks + total->untimed_blocks,
                     brief(total->extrapolated), brief(total->error))});
    if (total->met_other_work) {
      findings.push_back({"sampled",
                          "copies or other kernels ran during the extrapolated time, and met no "
                          "competition there"});
    }
  }
  // The kernel that there would be most to gain from.
  const KernelRecord* largest = nullptr;
  for (const KernelRecord& kernel : activity.kernels) {
    if (kernel.sampling && !kernel.was_sampled() &&
        (largest == nullptr || *kernel.warp_instructions > *largest->warp_instructions)) {
      largest = &kernel;
    }
  }
  if (largest != nullptr) {
    findings.push_back(
        {"not-sampled", fmt::format("the largest kernel that was timed in full is {}, which {}",
                                    largest->name, largest->sampling->obstacle)});
  }
  return findings;
}

}  // namespace weft
