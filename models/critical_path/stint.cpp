#include "models/critical_path/stint.h"

#include <algorithm>

namespace weft {
namespace {

std::vector<Time> readings_of(const Gauges& gauges) {
  std::vector<Time> readings(gauges.size());
  std::ranges::transform(gauges, readings.begin(), [](const Gauge& gauge) { return gauge.busy(); });
  return readings;
}

Time paging_of(const Suspects& suspects) {
  return suspects.paging ? suspects.paging->busy() : Time{};
}

}  // namespace

Stint::Stint(Moment start, std::string name, const Suspects& suspects, double saturation)
    : start_(start),
      name_(std::move(name)),
      suspects_(suspects),
      saturation_(saturation),
      paths_at_start_(readings_of(suspects.paths)),
      paging_at_start_(paging_of(suspects)),
      gpus_(suspects.gpus.size()) {}

void Stint::close(Time now) {
  length_ = std::max(now - start_.time, Time{});
  paging_ = std::min(paging_of(suspects_) - paging_at_start_, length_);
  busiest_path_ = busiest_since(paths_at_start_, suspects_.paths);
}

void Stint::read_start_of(std::size_t gpu) {
  const GpuGauges& gauges = suspects_.gpus[gpu];
  gpus_[gpu].at_start = readings_of(gauges.parts);
  gpus_[gpu].remote_accesses = gauges.remote_accesses ? gauges.remote_accesses() : 0;
}

void Stint::read_end_of(std::size_t gpu) {
  const GpuGauges& gauges = suspects_.gpus[gpu];
  OnGpu& own = gpus_[gpu];
  own.busiest = busiest_since(own.at_start, gauges.parts);
  own.took_paths = !gauges.remote_accesses || gauges.remote_accesses() != own.remote_accesses;
}

Stint::Use Stint::busiest_since(const std::vector<Time>& earlier, const Gauges& gauges) {
  Use busiest;
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    if (const Time busy = gauges[index].busy() - earlier[index]; busy > busiest.busy) {
      busiest = {busy, &gauges[index]};
    }
  }
  return busiest;
}

Moment Stint::explain(StepLog& steps) const {
  const bool took_paths = paging_ != Time{} || std::ranges::all_of(gpus_, &OnGpu::took_paths);
  Use busiest = took_paths ? busiest_path_ : Use{};
  for (const OnGpu& gpu : gpus_) {
    busiest = gpu.busiest.busy > busiest.busy ? gpu.busiest : busiest;
  }
  const bool is_saturated = seconds(busiest.busy) >= saturation_ * seconds(length_ - paging_);
  const Time busy = is_saturated ? std::min(busiest.busy, length_) : Time{};

  Moment reached = start_;
  const auto charge = [&](const Blame& blame, Time duration) {
    reached = steps.until(reached, reached.time + duration,
                          {blame.kind, blame.name.empty() ? name_ : blame.name});
  };
  if (suspects_.paging) {
    // Faults cost nothing while other warps keep a resource busy.
    charge(suspects_.paging->blame, std::min(paging_, length_ - busy));
  }
  if (busiest.gauge != nullptr) {
    charge(busiest.gauge->blame, busy);
  }
  return reached;
}

}  // namespace weft
