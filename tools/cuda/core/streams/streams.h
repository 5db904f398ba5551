#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "tools/cuda/core/link/driver_link.h"
#include "tools/cuda/core/streams/captures.h"

namespace weft::cuda {

/// The streams of all GPUs, and the rule of the legacy default stream: it waits for all that came
/// before in its GPU's blocking streams, and they for it.
class Streams {
 public:
  explicit Streams(DriverLink& driver);

  Stream& create(GpuId gpu, unsigned flags, int priority);
  /// Its commands still run.
  void destroy(Stream* handle);
  void destroy_all(GpuId gpu);

  /// Knows the handles of the default streams too. Throws CallFailure.
  Stream& resolve(Stream* handle);
  Stream& legacy(GpuId gpu);
  [[nodiscard]] bool is_legacy(const Stream& stream) const {
    return &stream == gpus_[index_of(stream.gpu)].legacy;
  }

  Captures& captures() { return captures_; }
  /// Throws CallFailure if a capture keeps the stream from running anything now.
  void require_uncaptured(const Stream& stream) { captures_.forbid(stream, is_legacy(stream)); }

  /// The queue for the stream's next command, with the waits that must come before it. Throws as
  /// `require_uncaptured` does.
  StreamId enter(Stream& stream);
  void hold(Stream& stream, QueuePosition until);
  /// Holds `later` until all that is now in `earlier` has ended.
  void order(const Stream& earlier, Stream& later);
  /// What `submit` puts in the stream follows all earlier work on these GPUs, and precedes all
  /// later work, in streams of every kind.
  void serialise(Stream& stream, const std::set<GpuId>& gpus, const std::function<void()>& submit);
  /// A graph that ends there has nodes on this GPU, so a wait for the GPU is one for the graph too.
  void note_graph_on(GpuId gpu, QueuePosition end) {
    gpus_[index_of(gpu)].graph_ends[end.queue] = end;
  }
  /// Where the GPU's work so far ends, in each stream that is not idle.
  [[nodiscard]] std::vector<QueuePosition> ends_on(GpuId gpu) const;

  void synchronize(Stream& stream);
  void synchronize(GpuId gpu);
  void synchronize_all();
  [[nodiscard]] bool has_reached(QueuePosition position) const {
    return driver_.has_reached(position);
  }
  [[nodiscard]] bool is_done(Stream& stream);
  [[nodiscard]] bool are_all_done() const { return driver_.are_all_idle(); }

 private:
  struct OfGpu {
    std::deque<Stream> streams;  ///< With destroyed ones, whose queues are used again.
    std::set<StreamId> destroyed;
    Stream* legacy = nullptr;
    std::map<unsigned, Stream*> of_thread;
    std::optional<QueuePosition> serialised;       ///< What all later commands wait for.
    std::map<StreamId, QueuePosition> graph_ends;  ///< In other GPUs' streams.
  };

  Stream& open(GpuId gpu);
  Stream& own_default();
  [[nodiscard]] std::vector<const Stream*> busy_on(GpuId gpu) const;
  /// Those that the legacy rule ties to it. Idle ones may be left out.
  std::vector<const Stream*> tied_to(const Stream& stream);
  [[nodiscard]] bool is_idle(const Stream& stream) const {
    return driver_.has_reached(driver_.end_of(stream.queue));
  }
  void wait_for(const std::vector<QueuePosition>& ends);

  DriverLink& driver_;
  std::vector<OfGpu> gpus_;
  std::set<const Stream*> created_;
  std::map<StreamId, Stream*> of_queue_;
  Captures captures_;
  std::uint64_t last_id_ = 0;
};

}  // namespace weft::cuda
