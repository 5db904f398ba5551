#include "models/parts/part_shop.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {

PartMeter& PartShop::add_meter(const std::string& label, CounterOwner& owner) {
  PartMeter& meter = meters_.emplace_back(label, keeps_spans_);
  owner.adopt_counters(meter, label);
  const auto is_taken = [&](const Counter* other) {
    return other->info().name == meter.busy().info().name &&
           other->info().description != meter.busy().info().description;
  };
  if (std::ranges::any_of(owner.own_counters(), is_taken)) {
    reject_part(label, "has a counter called busy, which is the one that `occupy` feeds");
  }
  by_label_[label].push_back(&meter);
  return meter;
}

void PartShop::add_spans(std::vector<Span>& spans) const {
  for (const auto& [label, meters] : by_label_) {
    std::vector<Interval> all;
    for (const PartMeter* meter : meters) {
      all.insert(all.end(), meter->work().begin(), meter->work().end());
    }
    std::ranges::sort(all, {}, &Interval::start);
    PartMeter together(label, true);
    std::ranges::for_each(all, std::bind_front(&PartMeter::note_work, &together));
    for (const Interval when : together.work()) {
      spans.push_back({place_name(gpu_), label, std::string(kPartAtWork), when});
    }
  }
}

void PartShop::forget_work() { std::ranges::for_each(meters_, &PartMeter::forget_work); }

void PartShop::require_all_answered() const {
  for (const PartMeter& meter : meters_) {
    if (const std::size_t held = meter.held(); held != 0) {
      reject_part(meter.label(),
                  fmt::format("of {} has neither answered nor passed on {} request(s), and nothing "
                              "else is left to happen",
                              place_name(gpu_), held));
    }
  }
}

void reject_part(std::string_view label, std::string_view problem) {
  throw InputError(fmt::format("the part {} {}; mend it, or leave it out", label, problem));
}

}  // namespace weft
