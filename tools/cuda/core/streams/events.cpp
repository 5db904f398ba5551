#include "tools/cuda/core/streams/events.h"

#include "tools/cuda/core/base/status.h"

namespace weft::cuda {

Event& Events::create(GpuId gpu, unsigned flags) {
  constexpr unsigned kBlockingSync = 1;
  constexpr unsigned kInterprocess = 4;
  const bool is_timed = (flags & kDisableTiming) == 0;
  require((flags & ~(kBlockingSync | kDisableTiming | (is_timed ? 0 : kInterprocess))) == 0);
  driver_.perform(call::Other{});
  auto event = std::make_shared<Event>(Event{gpu, is_timed});
  if ((flags & kInterprocess) != 0) {
    event->shared_as = driver_.add_event();
  }
  const Event* handle = event.get();
  return *(events_[handle] = std::move(event));
}

void Events::destroy(const Event* handle) {
  require(events_.erase(handle) != 0, Status::InvalidResourceHandle);
  driver_.perform(call::Other{});
}

void Events::destroy_all(GpuId gpu) {
  std::erase_if(events_, [&](const auto& entry) { return entry.second->gpu == gpu; });
}

void Events::record(const Event* handle, Stream& stream) {
  Event& event = resolve(handle);
  require(event.gpu == stream.gpu, Status::InvalidResourceHandle);
  note_record(event, driver_.submit(streams_.enter(stream),
                                    RecordCommand{event.is_timed && streams_.is_legacy(stream),
                                                  event.is_timed}));
  event.frees_before = stream.frees_before;
}

void Events::note_record(Event& event, QueuePosition position) {
  event = {.gpu = event.gpu,
           .is_timed = event.is_timed,
           .recorded = position,
           .shared_as = event.shared_as};
  if (event.shared_as) {
    driver_.record(*event.shared_as, position);
  }
}

std::optional<QueuePosition> Events::position_of(const Event& event) {
  return event.shared_as ? driver_.recorded(*event.shared_as) : event.recorded;
}

void Events::hold_until(const Event* handle, Stream& stream) {
  if (const auto position = position_of(resolve(handle))) {
    stream.follow(resolve(handle).frees_before);
    driver_.submit(streams_.enter(stream), WaitCommand{*position});
  } else {
    driver_.perform(call::Other{});
  }
}

void Events::synchronize(const Event* handle) {
  if (const auto position = position_of(awaited(handle))) {
    driver_.synchronize(*position);
  } else {
    driver_.perform(call::Other{});
  }
}

bool Events::is_reached(const Event* handle) {
  const auto position = position_of(awaited(handle));
  driver_.perform(call::Query{position});
  return !position || driver_.has_reached(*position);
}

Time Events::elapsed(const Event* from, const Event* to) {
  const Event first = resolve(from);
  const Event last = resolve(to);
  for (const auto& capture : {first.captured.capture, last.captured.capture}) {
    require(!capture, capture && capture->is_over() ? Status::InvalidValue : Status::CapturedEvent);
  }
  require(
      first.is_timed && last.is_timed && first.gpu == last.gpu && first.recorded && last.recorded,
      Status::InvalidResourceHandle);
  driver_.perform(call::Query{});
  const auto start = driver_.recorded_time(*first.recorded);
  const auto end = driver_.recorded_time(*last.recorded);
  require(start && end, Status::NotReady);
  return *end - *start;
}

const Event& Events::awaited(const Event* handle) {
  const Event& event = resolve(handle);
  if (const auto& capture = event.captured.capture) {
    require(!capture->is_over());
    capture->fail(Status::CapturedEvent);
  }
  streams_.captures().forbid_unsafe_call();
  return event;
}

const std::shared_ptr<Event>& Events::share(const Event* handle) {
  const auto found = events_.find(handle);
  require(found != events_.end(), Status::InvalidResourceHandle);
  return found->second;
}

}  // namespace weft::cuda
