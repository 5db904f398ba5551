#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "sim/driver/driver.h"

namespace weft::cuda {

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

  /// Notes that it waits for a point that follows these frees.
  void follow(const FreesBefore& frees) {
    for (const auto& [other, number] : frees) {
      frees_before[other] = std::max(frees_before[other], number);
    }
  }
};

/// The streams of all GPUs, and the rule of the legacy default stream: it waits for all that came
/// before in its GPU's blocking streams, and they for it.
class Streams {
 public:
  Streams(Driver& driver, const Machine& machine);

  Stream& create(GpuId gpu, unsigned flags, int priority);
  /// Its commands still run.
  void destroy(const Stream* handle);
  void destroy_all(GpuId gpu);

  /// Knows the handles of the default streams too. Throws CallFailure.
  Stream& resolve(Stream* handle);
  Stream& legacy(GpuId gpu);
  [[nodiscard]] bool is_legacy(const Stream& stream) const {
    return &stream == gpus_[index_of(stream.gpu)].legacy;
  }

  /// The queue for the stream's next command, with the waits that must come before it.
  StreamId enter(Stream& stream);
  /// Holds `later` until all that is now in `earlier` has ended.
  void order(const Stream& earlier, Stream& later);
  /// What `submit` puts in the stream follows all earlier work on these GPUs, and precedes all
  /// later work, in streams of every kind.
  void serialise(Stream& stream, const std::set<GpuId>& gpus, const std::function<void()>& submit);
  /// Where the GPU's work so far ends, in each stream that is not idle.
  [[nodiscard]] std::vector<QueuePosition> ends_on(GpuId gpu) const;

  void synchronize(Stream& stream);
  void synchronize(GpuId gpu);
  void synchronize_all();
  [[nodiscard]] bool is_done(Stream& stream);
  [[nodiscard]] bool are_all_done() const;

 private:
  struct OfGpu {
    std::deque<Stream> streams;  ///< With destroyed ones, whose queues are used again.
    Stream* legacy = nullptr;
    std::map<unsigned, Stream*> of_thread;
    std::optional<QueuePosition> serialised;  ///< What all later commands wait for.
  };

  Stream& open(GpuId gpu);
  Stream& own_default();
  /// Those that the legacy rule ties to it.
  std::vector<const Stream*> tied_to(const Stream& stream);
  [[nodiscard]] bool is_idle(const Stream& stream) const {
    return machine_.has_reached(driver_.end_of(stream.queue));
  }
  void hold(Stream& stream, QueuePosition until);
  void wait_for(const std::vector<const Stream*>& streams);

  Driver& driver_;
  const Machine& machine_;
  std::vector<OfGpu> gpus_;
  std::set<const Stream*> created_;
  std::set<const Stream*> destroyed_;
  std::uint64_t last_id_ = 0;
};

}  // namespace weft::cuda
