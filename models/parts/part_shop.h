#pragma once

#include <deque>

#include "models/parts/part_choice.h"
#include "models/parts/part_meter.h"

namespace weft {

/// Makes one GPU's parts as the config names them, and brings them into the results.
class PartShop {
 public:
  template <class Interface>
  struct Made {
    std::unique_ptr<Interface> part;
    PartMeter* meter;  ///< Null for a built-in part in its own place, which results know already.
  };

  /// Without a GPU, for the host.
  explicit PartShop(std::optional<GpuId> gpu = GpuId{}, Clock clock = Clock{1000_MHz},
                    bool keeps_spans = false)
      : gpu_(gpu), clock_(clock), keeps_spans_(keeps_spans) {}

  [[nodiscard]] std::optional<GpuId> gpu() const { return gpu_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }

  /// `owner` reports their counters. The shop fills in the place's position, GPU and clock.
  template <class Interface>
  std::vector<Made<Interface>> make(const PartChoice& choice, Place place, CounterOwner& owner) {
    place.position = choice.position();
    place.gpu = gpu_;
    place.clock = clock_;
    std::vector<Made<Interface>> parts;
    for (const std::string& name : choice.names()) {
      auto part = choice.make_as<Interface>(name, place);
      const std::string label = std::string(section_of(place.position)) + "." + name;
      owner.adopt_counters(*part, label);
      const bool is_metered = !choice.is_built_in() && !std::is_same_v<Interface, HomePart>;
      parts.push_back({std::move(part), is_metered ? &add_meter(label, owner) : nullptr});
    }
    return parts;
  }
  /// For a part with a second resource.
  PartMeter& add_meter(const std::string& label, CounterOwner& owner);

  /// By label, the meters of all instances.
  [[nodiscard]] const std::map<std::string, std::vector<PartMeter*>>& meters() const {
    return by_label_;
  }
  /// A track for each kind of part, which shows when any of its instances was at work.
  void add_spans(std::vector<Span>& spans) const;
  void forget_work();
  /// For a machine with nothing left to do. Throws InputError if a part has kept a request.
  void require_all_answered() const;

 private:
  std::optional<GpuId> gpu_;
  Clock clock_;
  bool keeps_spans_;
  std::deque<PartMeter> meters_;
  std::map<std::string, std::vector<PartMeter*>> by_label_;
};

/// Throws InputError, for a part that has broken its contract.
[[noreturn]] void reject_part(std::string_view label, std::string_view problem);

}  // namespace weft
