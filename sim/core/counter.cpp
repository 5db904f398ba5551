#include "sim/core/counter.h"

#include <fmt/format.h>

#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "sim/core/error.h"
#include "sim/core/text.h"

namespace weft {
namespace {

constexpr std::string_view kCounterCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_.";

}  // namespace

void CounterOwner::put_counters_in(std::string_view section) const {
  is_complete_ = true;
  std::set<std::string_view> names;
  for (Counter* counter : counters_) {
    if (counter->meaning_->naming == Counter::Naming::Short) {
      CounterInfo info = counter->info();
      if (info.name.empty() ||
          info.name.find_first_not_of(kCounterCharacters) != std::string::npos) {
        throw InputError(
            fmt::format("{}: the counter {} needs a name of small letters, digits, -, _ and .",
                        section, in_quotes(info.name)));
      }
      if (!names.insert(info.name).second) {
        throw InputError(
            fmt::format("{}: two counters are called {}", section, in_quotes(info.name)));
      }
      const std::string name = std::string(section).append(".").append(info.name);
      info.name = name;
      counter->meaning_ = Counter::share(info, Counter::Naming::InSection);
    }
  }
}

void CounterOwner::adopt_counters(const CounterOwner& other, std::string_view section) {
  other.put_counters_in(section);
  counters_.insert(counters_.end(), other.counters_.begin(), other.counters_.end());
}

void CounterOwner::add_counter(Counter& counter) {
  if (is_complete_) {
    throw InputError(fmt::format(
        "the counter {} is made too late; make all counters in their owner's constructor",
        in_quotes(counter.info().name)));
  }
  counters_.push_back(&counter);
}

Counter::Counter(CounterOwner& owner, std::string_view name, std::string_view unit,
                 std::string_view description)
    : meaning_(share({name, unit, description}, Naming::Short)) {
  owner.add_counter(*this);
}

Counter::Counter(CounterOwner& owner, const CounterInfo& info)
    : meaning_(share(
          info, info.name.find('.') == std::string_view::npos ? Naming::Short : Naming::Whole)) {
  owner.add_counter(*this);
}

const Counter::Meaning* Counter::share(const CounterInfo& info, Naming naming) {
  // Two plug-ins may give one short name different meanings.
  using Key = std::tuple<Naming, std::string_view, std::string_view>;
  static std::mutex guard;
  static std::deque<std::string> texts;
  static std::map<Key, Meaning> known;
  const auto key_of = [&](const CounterInfo& of) {
    return Key{naming, of.name, naming != Naming::Whole ? of.description : std::string_view{}};
  };
  const std::lock_guard lock(guard);
  if (const auto found = known.find(key_of(info)); found != known.end()) {
    return &found->second;
  }
  const auto keep = [](std::string_view text) -> std::string_view {
    return texts.emplace_back(text);
  };
  const CounterInfo kept{keep(info.name), keep(info.unit), keep(info.description),
                         keep(info.nsight)};
  return &known.emplace(key_of(kept), Meaning{kept, naming}).first->second;
}

}  // namespace weft
