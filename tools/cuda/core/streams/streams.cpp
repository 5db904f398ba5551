#include "tools/cuda/core/streams/streams.h"

#include <algorithm>

#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

Streams::Streams(DriverLink& driver) : driver_(driver), gpus_(driver.gpu_count()) {}

Stream& Streams::create(GpuId gpu, unsigned flags, int priority) {
  require((flags & ~Stream::kNonBlocking) == 0);
  Stream& stream = open(gpu);
  stream.flags = flags;
  stream.priority = std::clamp(priority, Stream::kGreatestPriority, Stream::kLeastPriority);
  created_.insert(&stream);
  return stream;
}

Stream& Streams::open(GpuId gpu) {
  OfGpu& own = gpus_[index_of(gpu)];
  for (const StreamId queue : own.destroyed) {
    if (Stream& stream = *of_queue_.at(queue); is_idle(stream)) {
      own.destroyed.erase(queue);
      driver_.perform(call::Other{});
      return stream = {queue, gpu, ++last_id_};
    }
  }
  Stream& stream = own.streams.emplace_back(Stream{driver_.create_stream(gpu), gpu, ++last_id_});
  return *(of_queue_[stream.queue] = &stream);
}

void Streams::destroy(Stream* handle) {
  require(created_.erase(handle) != 0, Status::InvalidResourceHandle);
  captures_.drop(*handle);
  gpus_[index_of(handle->gpu)].destroyed.insert(handle->queue);
  driver_.perform(call::Other{});
}

void Streams::destroy_all(GpuId gpu) {
  for (Stream& stream : gpus_[index_of(gpu)].streams) {
    captures_.drop(stream);
    if (created_.contains(&stream)) {
      destroy(&stream);
    }
  }
}

Stream& Streams::resolve(Stream* handle) {
  constexpr Address kLegacyHandle{1};
  constexpr Address kPerThreadHandle{2};
  const ThreadState& thread = this_thread();
  if (Address::of(handle) == kPerThreadHandle ||
      (handle == nullptr && thread.has_own_default_stream)) {
    return own_default();
  }
  if (handle == nullptr || Address::of(handle) == kLegacyHandle) {
    return legacy(thread.gpu);
  }
  if (!created_.contains(handle)) {
    throw CallFailure(Status::InvalidResourceHandle, "its stream was destroyed, or never created");
  }
  return *handle;
}

Stream& Streams::legacy(GpuId gpu) {
  Stream*& stream = gpus_[index_of(gpu)].legacy;
  return *(stream = stream != nullptr ? stream : &open(gpu));
}

Stream& Streams::own_default() {
  const ThreadState& thread = this_thread();
  Stream*& stream = gpus_[index_of(thread.gpu)].of_thread[thread.number.value_or(0)];
  return *(stream = stream != nullptr ? stream : &open(thread.gpu));
}

std::vector<const Stream*> Streams::busy_on(GpuId gpu) const {
  std::vector<const Stream*> busy;
  for (const StreamId queue : driver_.busy_queues()) {
    if (const auto known = of_queue_.find(queue);
        known != of_queue_.end() && known->second->gpu == gpu) {
      busy.push_back(known->second);
    }
  }
  return busy;
}

std::vector<const Stream*> Streams::tied_to(const Stream& stream) {
  const OfGpu& gpu = gpus_[index_of(stream.gpu)];
  std::vector<const Stream*> tied;
  if (&stream == gpu.legacy) {
    tied = busy_on(stream.gpu);
    std::erase_if(tied, [&](const Stream* other) { return other == &stream || !other->blocks(); });
  } else if (gpu.legacy != nullptr && stream.blocks()) {
    tied.push_back(gpu.legacy);
  }
  return tied;
}

StreamId Streams::enter(Stream& stream) {
  require_uncaptured(stream);
  for (const Stream* other : tied_to(stream)) {
    order(*other, stream);
  }
  if (const auto serialised = gpus_[index_of(stream.gpu)].serialised) {
    hold(stream, *serialised);
  }
  return stream.queue;
}

void Streams::order(const Stream& earlier, Stream& later) {
  hold(later, driver_.end_of(earlier.queue));
  later.follow(earlier.frees_before);
}

void Streams::hold(Stream& stream, QueuePosition until) {
  if (until.queue != stream.queue && !driver_.has_reached(until) &&
      stream.awaited[until.queue] < until.commands) {
    stream.awaited[until.queue] = until.commands;
    driver_.submit(stream.queue, WaitCommand{until}, true);
  }
}

void Streams::serialise(Stream& stream, const std::set<GpuId>& gpus,
                        const std::function<void()>& submit) {
  for (const GpuId gpu : gpus) {
    for (const QueuePosition end : ends_on(gpu)) {
      hold(stream, end);
    }
  }
  submit();
  for (const GpuId gpu : gpus) {
    // So that a wait for that GPU is one for this work too.
    order(stream, legacy(gpu));
    gpus_[index_of(gpu)].serialised = driver_.end_of(stream.queue);
  }
}

std::vector<QueuePosition> Streams::ends_on(GpuId gpu) const {
  std::vector<QueuePosition> ends;
  for (const Stream* stream : busy_on(gpu)) {
    ends.push_back(driver_.end_of(stream->queue));
  }
  for (const auto& [queue, end] : gpus_[index_of(gpu)].graph_ends) {
    if (!has_reached(end)) {
      ends.push_back(end);
    }
  }
  return ends;
}

void Streams::synchronize(Stream& stream) {
  std::vector<const Stream*> streams =
      is_legacy(stream) ? tied_to(stream) : std::vector<const Stream*>{};
  streams.push_back(&stream);
  std::vector<QueuePosition> ends;
  for (const Stream* one : streams) {
    if (!is_idle(*one)) {
      ends.push_back(driver_.end_of(one->queue));
    }
  }
  wait_for(ends);
}

void Streams::synchronize(GpuId gpu) { wait_for(ends_on(gpu)); }

void Streams::synchronize_all() {
  for (unsigned index = 0; index < gpus_.size() && !are_all_done(); ++index) {
    synchronize(GpuId{index});
  }
}

// What other threads submit meanwhile is not waited for.
void Streams::wait_for(const std::vector<QueuePosition>& ends) {
  if (ends.empty()) {
    driver_.perform(call::Other{});
  }
  for (const QueuePosition end : ends) {
    if (!driver_.has_reached(end)) {
      driver_.synchronize(end);
    }
  }
}

bool Streams::is_done(Stream& stream) {
  return is_idle(stream) &&
         (!is_legacy(stream) ||
          std::ranges::all_of(tied_to(stream), [&](const Stream* tied) { return is_idle(*tied); }));
}

}  // namespace weft::cuda
