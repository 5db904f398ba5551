#pragma once

#include "tools/cuda/core/streams/streams.h"

namespace weft::cuda {

/// A `cudaEvent_t` points to one of these.
struct Event {
  GpuId gpu;
  bool is_timed;
  std::optional<QueuePosition> recorded{};
  FreesBefore frees_before{};
  CapturePoint captured{};             ///< If that is where it was last recorded.
  std::optional<ShareId> shared_as{};  ///< If other processes may record it, and wait for it.
};

/// All of these throw CallFailure.
class Events {
 public:
  static constexpr unsigned kDisableTiming = 2;

  Events(DriverLink& driver, Streams& streams) : driver_(driver), streams_(streams) {}

  Event& create(GpuId gpu, unsigned flags);
  void destroy(const Event* handle);
  void destroy_all(GpuId gpu);

  void record(const Event* handle, Stream& stream);
  void hold_until(const Event* handle, Stream& stream);
  void synchronize(const Event* handle);
  /// True of an event that was never recorded.
  bool is_reached(const Event* handle);
  Time elapsed(const Event* from, const Event* to);
  /// Where its latest record ends, whichever process has made that.
  std::optional<QueuePosition> position_of(const Event& event);
  void note_record(Event& event, QueuePosition position);
  Event& resolve(const Event* handle) { return *share(handle); }
  const std::shared_ptr<Event>& share(const Event* handle);

 private:
  /// For the host, to which an event of a capture means nothing.
  const Event& awaited(const Event* handle);

  DriverLink& driver_;
  Streams& streams_;
  std::map<const Event*, std::shared_ptr<Event>> events_;
};

}  // namespace weft::cuda
