#include "sim/core/counter.h"

#include <mutex>
#include <unordered_map>

namespace weft {
namespace {

const CounterInfo& shared_copy_of(const CounterInfo& info) {
  static std::mutex guard;
  static std::unordered_map<std::string_view, CounterInfo> by_name;
  const std::lock_guard lock(guard);
  return by_name.try_emplace(info.name, info).first->second;
}

}  // namespace

Counter::Counter(CounterList& list, const CounterInfo& info) : info_(shared_copy_of(info)) {
  list.push_back(this);
}

}  // namespace weft
