#include "tools/experiment/cpu_backend.h"

#include <ctime>
#include <fstream>

#include "sim/core/text.h"

namespace weft {
namespace {

/// Unlike the wall clock, it leaves out the turns of other programs, which would flatter a GPU.
Time thread_time() {
  timespec now{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1000_ms * now.tv_sec + 1_ns * now.tv_nsec;
}

}  // namespace

Activity time_on_cpu(Workload& workload) {
  workload.prepare_for_cpu();
  workload.run_on_cpu();
  const Time start = thread_time();
  workload.run_on_cpu();
  Activity activity;
  activity.duration = thread_time() - start;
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
