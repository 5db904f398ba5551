#include "tools/cuda/core/link/pending_marks.h"

#include <mutex>

namespace weft::cuda {
namespace {

struct PendingMarks {
  std::mutex guard;
  std::vector<std::pair<const std::string*, bool>> marks;
  std::vector<CollectiveNote> collectives;
};

/// Never destroyed: programs use ranges in their own destructors.
PendingMarks& pending_marks() {
  static auto* const pending = new PendingMarks;
  return *pending;
}

}  // namespace

void note_mark(const std::string& name, bool opens) {
  const std::lock_guard lock(pending_marks().guard);
  pending_marks().marks.emplace_back(&name, opens);
}

void note_collective(const CollectiveNote& note) {
  const std::lock_guard lock(pending_marks().guard);
  pending_marks().collectives.push_back(note);
}

void pass_on_marks(DriverLink& driver) {
  std::unique_lock lock(pending_marks().guard);
  const auto marks = std::exchange(pending_marks().marks, {});
  const auto collectives = std::exchange(pending_marks().collectives, {});
  lock.unlock();
  for (const CollectiveNote& note : collectives) {
    driver.perform(call::NameCollective{note});
  }
  for (const auto& [name, opens] : marks) {
    driver.mark(*name, opens);
  }
}

}  // namespace weft::cuda
