#include "sim/trace/accel_sim/reader/stream_order.h"

namespace weft::accel_sim {
namespace {

/// A card has as many channels, which further streams share too.
constexpr unsigned kMostQueues = 32;
/// The host runs ahead of a queue by one to two times this many commands, which bounds memory.
constexpr std::uint64_t kCommandsAhead = 256;

}  // namespace

void StreamOrder::add_stream(std::uint64_t stream) {
  for (const std::uint64_t id : {std::uint64_t{0}, stream}) {
    const auto known = static_cast<unsigned>(queue_of_.size());
    const bool is_new = queue_of_.emplace(id, id == 0 ? 0 : 1 + (known - 1) % kMostQueues).second;
    if (is_new && known <= kMostQueues) {
      queues_.emplace_back();
      machine_.perform(call::CreateQueue{}, program_);
    }
  }
}

void StreamOrder::submit(std::uint64_t stream, const Command& command) {
  const unsigned queue = queue_of_.at(stream);
  if (queue != 0) {
    wait(queue, 0, queues_[queue].awaited_of_default);
  }
  for (unsigned other = 1; queue == 0 && other < queues_.size(); ++other) {
    wait(0, other, queues_[other].awaited_by_default);
  }
  put(queue, command);
}

void StreamOrder::drain() {
  for (unsigned queue = 0; queue < queues_.size(); ++queue) {
    if (queues_[queue].submitted != 0) {
      machine_.perform(call::Synchronize{{StreamId{queue}, queues_[queue].submitted}}, program_);
    }
  }
}

void StreamOrder::put(unsigned queue, const Command& command) {
  machine_.perform(call::Submit{StreamId{queue}, command}, program_);
  if (const std::uint64_t count = ++queues_[queue].submitted;
      count % kCommandsAhead == 0 && count > kCommandsAhead) {
    machine_.perform(call::Synchronize{{StreamId{queue}, count - kCommandsAhead}}, program_);
  }
}

void StreamOrder::wait(unsigned queue, unsigned other, std::uint64_t& awaited) {
  if (const std::uint64_t due = queues_[other].submitted; std::exchange(awaited, due) != due) {
    put(queue, WaitCommand{{StreamId{other}, due}});
  }
}

}  // namespace weft::accel_sim
