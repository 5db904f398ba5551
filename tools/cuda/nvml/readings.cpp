#include "tools/cuda/nvml/readings.h"

#include <cmath>

#include "tools/cuda/core/calls/memory.h"
#include "tools/cuda/nvml/nvml_entry.h"

namespace weft::cuda::nvml {
namespace {

/// Works the energy out only when time has passed, for that goes through all the run's records.
class EnergyMeter {
 public:
  /// Returns false if the machine has no timing.
  bool update(Context& cuda) {
    cuda.driver().refresh();
    if (updated_ != cuda.driver().now()) {
      updated_ = cuda.driver().now();
      const Tenant::Energy energy = cuda.driver().energy();
      is_timed_ = energy.duration.has_value();
      duration_ = energy.duration.value_or(Time{});
      joules_.assign(energy.joules.begin(), energy.joules.end());
    }
    return is_timed_;
  }

  [[nodiscard]] double joules_of(const Card& card) const { return joules_[index_of(card.gpu)]; }

  double watts_of(const Card& card) {
    Mark& last = marks_.try_emplace(card.gpu, Mark{{}, 0, watts(card.idle)}).first->second;
    if (duration_ > last.time) {
      last = {duration_, joules_of(card),
              (joules_of(card) - last.joules) / seconds(duration_ - last.time)};
    }
    return last.watts;
  }

 private:
  struct Mark {
    Time time;
    double joules;
    double watts;
  };

  std::optional<Time> updated_;
  bool is_timed_ = false;
  Time duration_;
  std::vector<double> joules_;
  std::map<GpuId, Mark> marks_;
};

void read_machine(const Context::Body& body) {
  const Status last_error = this_thread().last_error;
  const Status status = Context::ask(body);
  this_thread().last_error = last_error;
  expect(status == Status::Success, Result::Unknown);
}

/// In thousandths, and at most `most` of them.
double read_meter(const std::function<double(EnergyMeter&)>& read, double most) {
  static auto* const meter = new EnergyMeter;  // Calls may come from the program's destructors.
  std::optional<double> value;
  read_machine([&](Context& cuda) {
    if (meter->update(cuda)) {
      value = read(*meter);
    }
  });
  if (!value) {
    throw Failure{refuse("a reading of power or energy without timing")};
  }
  return std::clamp(std::round(*value * 1000), 0.0, most);
}

}  // namespace

std::uint64_t millijoules_of(const Card& card) {
  return static_cast<std::uint64_t>(
      read_meter([&](const EnergyMeter& meter) { return meter.joules_of(card); }, 1e18));
}

unsigned milliwatts_of(const Card& card) {
  return static_cast<unsigned>(
      read_meter([&](EnergyMeter& meter) { return meter.watts_of(card); }, 4e9));
}

Bytes unused_memory_of(const Card& card) {
  Bytes unused;
  read_machine([&](Context& cuda) { unused = unused_memory_on(cuda, card.gpu); });
  return unused;
}

}  // namespace weft::cuda::nvml
