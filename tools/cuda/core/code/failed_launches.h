#pragma once

#include <map>
#include <mutex>

#include "sim/runtime/activity.h"
#include "tools/cuda/core/base/status.h"

namespace weft::cuda {

/// Few programs check their launches, and one whose kernels never ran looks fast.
///
/// It stands apart from the context, which a launch from a callback may not enter.
class FailedLaunches {
 public:
  static FailedLaunches& of_process();

  /// `kernel` is its function on the host.
  void add(const void* kernel, Status status, const std::string& cause);
  void add_graph(Status status, const std::string& cause) { count("a graph", status, cause); }
  /// One for each kernel and error, with the first cause.
  std::vector<Finding> findings();

 private:
  struct Tally {
    std::string first_cause;
    std::uint64_t count = 0;
  };

  void count(const std::string& name, Status status, const std::string& cause);

  std::mutex mutex_;
  std::map<std::pair<std::string, Status>, Tally> tallies_;
};

}  // namespace weft::cuda
