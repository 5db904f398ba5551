// What a result says about the kernels that were sampled, and those that were not.
#include <fmt/format.h>

#include <set>

#include "sim/core/value_text.h"
#include "sim/report/result.h"

namespace weft {

std::optional<KernelSampling> sampling_of(const Activity& activity) {
  KernelSampling total;
  for (const KernelRecord& kernel : activity.kernels) {
    total.error += kernel.sampling ? kernel.sampling->error : Time{};
    if (kernel.was_sampled()) {
      total.timed_blocks += kernel.sampling->timed_blocks;
      total.untimed_blocks += kernel.sampling->untimed_blocks;
      total.extrapolated += kernel.sampling->extrapolated;
      total.met_other_work |= kernel.sampling->met_other_work;
    }
  }
  return total.untimed_blocks != 0 ? std::optional{total} : std::nullopt;
}

std::vector<Finding> sampling_findings(const Activity& activity) {
  std::vector<Finding> findings;
  std::uint64_t blocks = 0;
  std::set<std::string_view> sampled;
  for (const KernelRecord& kernel : activity.kernels) {
    blocks += kernel.sampling ? kernel.sampling->timed_blocks + kernel.sampling->untimed_blocks : 0;
    if (kernel.was_sampled()) {
      sampled.insert(kernel.name);
    }
  }
  if (const auto total = sampling_of(activity)) {
    findings.push_back(
        {"sampled",
         fmt::format("{} of the run's {} blocks ran without timing; their {} and their "
                     "share of the counters are extrapolated, and that time may be off by {}",
                     total->untimed_blocks, blocks, brief(total->extrapolated),
                     brief(total->error))});
    if (total->met_other_work) {
      findings.push_back({"sampled",
                          "copies or other kernels ran during the extrapolated time, and met no "
                          "competition there"});
    }
  }
  // The kernel that there would be most to gain from.
  const KernelRecord* largest = nullptr;
  for (const KernelRecord& kernel : activity.kernels) {
    if (kernel.sampling && !sampled.contains(kernel.name) &&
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
