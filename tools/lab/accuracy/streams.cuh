// Streams that are chained by events, for the probes and the suite.
#pragma once

#include <algorithm>

#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {

class Streams {
 public:
  Streams(Bench& bench, unsigned count, unsigned event_flags)
      : streams_(count), events_(2 * count) {
    std::generate(streams_.begin(), streams_.end(), [&] { return bench.new_stream(); });
    std::generate(events_.begin(), events_.end(), [&] { return bench.new_event(event_flags); });
  }

  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(streams_.size()); }
  cudaStream_t operator[](unsigned index) const { return streams_[index]; }

  /// What `later` is given from now on follows all that `earlier` has been given.
  void order(unsigned earlier, unsigned later) const {
    cudaEventRecord(events_[earlier], streams_[earlier]);
    cudaStreamWaitEvent(streams_[later], events_[earlier]);
  }
  /// All follow the first.
  void fork() const {
    cudaEventRecord(events_[0], streams_[0]);
    for (unsigned index = 1; index < size(); ++index) {
      cudaStreamWaitEvent(streams_[index], events_[0]);
    }
  }
  /// The first follows all.
  void join() const {
    for (unsigned index = 1; index < size(); ++index) {
      order(index, 0);
    }
  }

  /// Each chunk passes through all streams, where `submit(stage, chunk)` gives it its work. With
  /// two buffers between stages, a stage also waits until the next has emptied the one it needs.
  template <class Submit>
  void pipeline(unsigned chunks, bool has_two_buffers, Submit submit) const {
    const auto done = [&](unsigned stage, unsigned chunk) {
      return events_[2 * stage + chunk % 2];
    };
    for (unsigned chunk = 0; chunk < chunks; ++chunk) {
      for (unsigned stage = 0; stage < size(); ++stage) {
        if (stage > 0) {
          cudaStreamWaitEvent(streams_[stage], done(stage - 1, chunk));
        }
        if (has_two_buffers && chunk >= 2 && stage + 1 < size()) {
          cudaStreamWaitEvent(streams_[stage], done(stage + 1, chunk));
        }
        submit(stage, chunk);
        cudaEventRecord(done(stage, chunk), streams_[stage]);
      }
    }
  }

 private:
  std::vector<cudaStream_t> streams_;
  std::vector<cudaEvent_t> events_;
};

}  // namespace weft::accuracy
