#include "tools/cuda/core/graphs/user_objects.h"

#include <climits>

namespace weft::cuda {

void References::retain(const std::shared_ptr<UserObject>& object, unsigned count) {
  require(count != 0 && count <= INT_MAX);
  counts_[object] += count;
}

void References::release(const std::shared_ptr<UserObject>& object, unsigned count) {
  const auto held = counts_.find(object);
  require(count != 0 && held != counts_.end() && count <= held->second);
  held->second -= count;
  if (held->second == 0) {
    counts_.erase(held);
  }
}

void References::add(const References& more) {
  for (const auto& [object, count] : more.counts_) {
    counts_[object] += count;
  }
}

UserObject* UserObjects::create(work::Host destructor, unsigned count, unsigned flags) {
  constexpr unsigned kNoDestructorSync = 1;
  require(destructor.function != nullptr && count != 0 && count <= INT_MAX &&
          flags == kNoDestructorSync);
  const auto object = std::make_shared<UserObject>(
      [this, destructor] { run_(std::bind_front(destructor.function, destructor.argument)); });
  known_[object.get()] = object;
  of_program_.retain(object, count);
  return object.get();
}

std::shared_ptr<UserObject> UserObjects::resolve(const UserObject* handle) const {
  const auto found = known_.find(handle);
  std::shared_ptr<UserObject> object = found == known_.end() ? nullptr : found->second.lock();
  require(object != nullptr);
  return object;
}

}  // namespace weft::cuda
