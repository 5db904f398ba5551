#include "tools/experiment/cpu_backend.h"

#include <chrono>
#include <fstream>

#include "sim/core/text.h"

namespace weft {

Activity time_on_cpu(Workload& workload) {
  workload.prepare_for_cpu();
  workload.run_on_cpu();
  const auto start = std::chrono::steady_clock::now();
  workload.run_on_cpu();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  Activity activity;
  activity.duration = from_seconds(taken.count());
  return activity;
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) {
      return std::string(split(line, ':').back());
    }
  }
  return "this computer's processor";
}

}  // namespace weft
