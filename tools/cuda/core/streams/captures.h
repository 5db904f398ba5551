#pragma once

#include <functional>
#include <set>

#include "tools/cuda/core/base/thread_state.h"
#include "tools/cuda/core/streams/stream.h"

namespace weft::cuda {

class Graph;

/// Some streams whose commands become a graph's nodes, and do not run.
struct Capture {
  Graph* graph;
  bool has_own_graph;  ///< Otherwise the program has supplied it.
  CaptureMode mode;
  std::optional<unsigned> thread = this_thread().number;  ///< That began it.
  std::uint64_t id = 0;
  std::vector<Stream*> streams{};  ///< The first began it. None are left once it is over.
  /// What the others have captured, and the first has not waited for.
  std::set<const Node*> unjoined{};
  bool is_invalidated = false;

  [[nodiscard]] bool is_over() const { return streams.empty(); }
  /// Invalidates it, and throws CallFailure.
  [[noreturn]] void fail(Status status);
};

/// The captures under way. Where one forbids a call, that throws CallFailure and invalidates it.
class Captures {
 public:
  void begin(Stream& stream, const CapturePoint& point);
  /// The stream takes part from now on, and its next node also follows the point.
  static void join(Stream& stream, const CapturePoint& point);
  void end(Capture& capture);
  /// For a stream that is destroyed. A capture that it began ends with it.
  void drop(Stream& stream);

  /// Whether the GPU's legacy stream would have to wait for a stream that is being captured.
  [[nodiscard]] bool holds_legacy_stream(GpuId gpu) const;
  /// For work that would run in the stream, or a wait for it.
  void forbid(const Stream& stream, bool is_legacy);
  /// For a wait for the whole GPU.
  void forbid_on(GpuId gpu);
  /// For a call whose effect a graph would not repeat, such as an allocation.
  void forbid_unsafe_call();

 private:
  void fail_if(Status status, const std::function<bool(const Capture&)>& is_hit);

  std::vector<std::shared_ptr<Capture>> open_;
  std::uint64_t begun_ = 0;
};

}  // namespace weft::cuda
