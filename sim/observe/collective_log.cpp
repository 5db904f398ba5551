#include "sim/observe/collective_log.h"

namespace weft {

void CollectiveLog::take(const Call& call) {
  if (const auto* submit = std::get_if<call::Submit>(&call)) {
    if (const auto* launch = std::get_if<LaunchCommand>(&submit->command)) {
      if (launch->collective) {
        tagged_.emplace_back(launches_, *launch->collective);
      }
      ++launches_;
    }
  } else if (const auto* named = std::get_if<call::NameCollective>(&call)) {
    notes_.emplace(named->note.tag, named->note.collective);
  } else if (std::holds_alternative<call::BeginRun>(call)) {
    // The notes stay, for graphs that were made earlier.
    tagged_.clear();
    launches_ = 0;
  }
}

std::vector<CollectiveLaunch> CollectiveLog::launches() const {
  std::vector<CollectiveLaunch> found;
  for (const auto& [launch, tag] : tagged_) {
    for (auto [note, end] = notes_.equal_range(tag); note != end; ++note) {
      found.push_back({launch, {tag, note->second}});
    }
  }
  return found;
}

}  // namespace weft
