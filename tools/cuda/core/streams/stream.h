#pragma once

#include <map>
#include <memory>
#include <vector>

#include "sim/runtime/runtime.h"
#include "tools/cuda/core/base/launch_attribute.h"
#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

struct Capture;
struct Node;

/// A point in a capture, if there is one.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::vector<Node*> tail;  ///< What a node there follows.
};

/// For each queue, the number of its last `cudaFreeAsync` that comes before some point.
using FreesBefore = std::map<StreamId, std::uint64_t>;

/// A `cudaStream_t` points to one of these.
struct Stream {
  static constexpr unsigned kNonBlocking = 1;
  /// As CUDA counts, a lower number is more urgent.
  static constexpr int kLeastPriority = 0;
  static constexpr int kGreatestPriority = -5;

  StreamId queue;
  GpuId gpu;
  std::uint64_t id = 0;
  unsigned flags = 0;
  int priority = kLeastPriority;
  /// For each other queue, how many of its commands this one has waited for.
  std::map<StreamId, std::uint64_t> awaited{};
  FreesBefore frees_before{};
  CapturePoint captured{};
  /// Its attributes but the priority. They change nothing here.
  std::map<LaunchAttribute::Id, LaunchAttribute::Value> hints{};
  GpuContext* context = this_thread().context;  ///< In which it was made.

  [[nodiscard]] bool is_capturing() const { return captured.capture != nullptr; }
  [[nodiscard]] bool blocks() const { return (flags & kNonBlocking) == 0; }
  /// Notes that it waits for a point that follows these frees.
  void follow(const FreesBefore& frees) {
    for (const auto& [other, number] : frees) {
      frees_before[other] = std::max(frees_before[other], number);
    }
  }
};

}  // namespace weft::cuda
