#pragma once

#include <functional>

#include "sim/trace/recording.h"

namespace weft::cuda {

/// Shows a listener each call, and passes events on to a recording for as long as that lasts. A
/// program's machine is never taken apart, so the recording has to end before it.
class CallObserver final : public Observer {
 public:
  using Listener = std::function<void(const CallEvent&)>;

  CallObserver(const std::unique_ptr<trace::Recording>& recording, Listener listener)
      : Observer(recording ? std::vector{Event::Calls, Event::Blocks, Event::Pauses}
                           : std::vector{Event::Calls},
                 Order::Any),
        recording_(recording),
        listener_(std::move(listener)) {}

  void on_call(const CallEvent& event) override {
    listener_(event);
    if (recording_) {
      recording_->on_call(event);
    }
  }

  std::unique_ptr<isa::BlockObserver> on_block(const LaunchInfo& launch,
                                               std::uint64_t block) override {
    return recording_ ? recording_->on_block(launch, block) : nullptr;
  }

  void on_pause(Time settled) override {
    if (recording_) {
      recording_->on_pause(settled);
    }
  }

 private:
  const std::unique_ptr<trace::Recording>& recording_;
  Listener listener_;
};

}  // namespace weft::cuda
