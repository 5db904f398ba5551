#include "tools/cuda/core/code/failed_launches.h"

#include <fmt/format.h>

#include "tools/cuda/core/code/registry.h"

namespace weft::cuda {

FailedLaunches& FailedLaunches::of_process() {
  static auto* const launches = new FailedLaunches;  // Some come from the program's destructors.
  return *launches;
}

void FailedLaunches::add(const void* kernel, Status status, const std::string& cause) {
  const auto symbol = Registry::of_process().kernel(kernel);
  count(symbol ? "kernel " + symbol->name : "an unknown kernel", status, cause);
}

void FailedLaunches::count(const std::string& name, Status status, const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  ++tallies_.try_emplace({name, status}, Tally{cause}).first->second.count;
}

std::vector<Finding> FailedLaunches::findings() {
  const std::scoped_lock lock(mutex_);
  std::vector<Finding> findings;
  findings.reserve(tallies_.size());
  for (const auto& [key, tally] : tallies_) {
    findings.push_back(
        {"failed-launch", fmt::format("{} {} of {} failed with {}: {}", tally.count,
                                      tally.count == 1 ? "launch" : "launches", key.first,
                                      name_of(key.second), tally.first_cause)});
  }
  return findings;
}

}  // namespace weft::cuda
