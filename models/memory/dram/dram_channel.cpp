#include "models/memory/dram/dram_channel.h"

#include "sim/core/schema.h"

namespace weft {

void DramChannel::Params::describe(Schema& schema) {
  schema.number("size", size, {4_KiB, kMaxGpuMemory}, "The GPU's memory");
  schema.number("channels", channels, {1, 1024}, "Channels, which share the bandwidth evenly");
  schema.number("bandwidth", bandwidth, {100_MBps, 1'000'000_GBps},
                "Sustained rate of all channels, reads and writes together");
  schema.number("latency", latency, {1_ns, 1_ms}, "What an L2 miss adds to a load");
  schema.number("queue", queue, {1, 4096}, "Requests among which a channel's scheduler picks");
  schema.number("banks", banks, {1, 4096}, "Banks of a channel, each with one open row");
  schema.number("row_size", row_size, {128_B, 1_MiB}, "Of a bank's row, in whole lines");
  schema.number("row_switch", row_switch, {0_ns, 1_ms},
                "From a bank's last data until data from another row: tRP + tRCD");
  schema.number("row_cycle", row_cycle, {0_ns, 1_ms}, "Between a bank's opening of two rows: tRC");
  schema.number("row_interval", row_interval, {0_ns, 1_ms},
                "Between a channel's opening of two rows, in any banks");
  schema.number("burst", burst, {32_B, 128_B},
                "The least that is read or written; the L2 keeps it all");
  schema.number("interleave", interleave, {128_B, 1_MiB},
                "Neighbouring bytes that one channel holds");
  schema.number("turnaround", turnaround, {0_ns, 1_ms},
                "For which the bus rests between a read and a write, either way");
  schema.number("refresh_interval", refresh_interval, {1_us, 1_ms},
                "Between two refreshes of a bank");
  schema.number("refresh_time", refresh_time, {0_ns, 1_ms}, "For which a refresh holds its bank");
  mapping.describe(schema, "mapping", "Spreads lines over the channels, and rows over their banks");
  scheduler.describe(schema, "scheduler", "Picks the request that a channel serves next");
}

void DramChannel::Params::validate() const {
  if (!std::has_single_bit(burst.count())) {
    throw SettingError("burst", "use 32 B, 64 B or 128 B");
  }
  if (!std::has_single_bit(interleave.count())) {
    throw SettingError("interleave", "use a power of two, such as 512 B");
  }
  if (refresh_time * 2 > refresh_interval) {
    throw SettingError("refresh_time", "use at most half of refresh_interval");
  }
  if (row_size.count() % kLineBytes != 0) {
    throw SettingError("row_size", "a row holds whole lines; use a multiple of 128 B");
  }
}

Cycles DramChannel::Params::way_there(const Clock& clock) const {
  return std::max(1_cycles, Cycles{clock.cycle_at(latency).count() / 2});
}

Cycles DramChannel::Params::way_back(const Clock& clock) const {
  return std::max(1_cycles, clock.cycle_at(latency) - way_there(clock));
}

DramChannel::DramChannel(const ModuleName& name, ClockDomain& domain, const Params& params,
                         SourceId id)
    : Clocked(name, domain),
      id_(id),
      way_back_(params.way_back(domain.clock())),
      queue_size_(params.queue),
      lines_in_row_(params.row_size.count() / kLineBytes),
      bank_mapping_(params.mapping, params.banks),
      scheduler_(params.scheduler.make()),
      banks_(params.banks,
             {domain.clock().cycle_at(params.row_switch), domain.clock().cycle_at(params.row_cycle),
              domain.clock().cycle_at(params.turnaround),
              domain.clock().cycle_at(params.refresh_interval),
              domain.clock().cycle_at(params.refresh_time)}),
      bus_(static_cast<double>(domain.clock().frequency().count()) * kSectorBytes *
           params.channels / static_cast<double>(params.bandwidth.count())),
      openings_(seconds(params.row_interval) *
                static_cast<double>(domain.clock().frequency().count())) {}

Cycles DramChannel::advance(Cycles end) {
  while (true) {
    const Cycles arrival = accesses.next_arrival();
    const Cycles next = std::min(arrival, next_pick_);
    if (next >= end) {
      return next;
    }
    cycle_ = next;
    if (arrival == next) {
      enqueue(arrival, *accesses.pop());
    } else {
      schedule();
    }
  }
}

void DramChannel::enqueue(Cycles arrival, DramAccess& access) {
  (access.is_write ? written_bytes_ : read_bytes_).add(Bytes{kSectorBytes} * access.sectors);
  const auto [bank, row] = bank_mapping_.place_of(access.line / lines_in_row_);
  requests_.push_back({arrival, access.line, row, &access, bank, access.slice,
                       static_cast<std::uint8_t>(access.sectors + access.padding),
                       access.is_write});
  next_pick_ = std::max(arrival, next_free());
}

void DramChannel::schedule() {
  banks_.refresh_until(cycle_);
  const std::size_t visible = std::min(queue_size_, requests_.size() - oldest_);
  const DramView view{cycle_, {&requests_[oldest_], visible}, banks_};
  const std::size_t picked = scheduler_->pick(view);
  if (picked >= visible) {
    reject_answer(DramScheduler::kKind, "picked a position beyond the queue");
  }
  // The L2 relies on a line's accesses staying in order.
  std::size_t position = 0;
  while (view.queue[position].line != view.queue[picked].line) {
    ++position;
  }
  next_pick_ = view.start_of(position);
  if (next_pick_ == cycle_) {
    start(view, position);
    next_pick_ = oldest_ == requests_.size() ? Cycles::never() : next_free();
  }
}

void DramChannel::start(const DramView& view, std::size_t position) {
  scheduler_->note_start(view, position);
  const DramRequest& request = view.queue[position];
  (banks_.is_open(request) ? row_hits_ : row_misses_).add();
  turns_.add(banks_.turns_bus(request) ? 1 : 0);
  openings_.take(cycle_, banks_.is_open(request) ? 0 : 1);
  bus_.take(cycle_, request.sectors);
  banks_.use(request, bus_.next_free());
  slices[static_cast<int>(request.slice)]->receive(cycle_ + way_back_, id_, request.access);

  // Few are older than the one that leaves, so those move, and the gap is closed only seldom.
  DramRequest* oldest = &requests_[oldest_++];
  std::move_backward(oldest, oldest + position, oldest + position + 1);
  if (oldest_ >= queue_size_ && 2 * oldest_ >= requests_.size()) {
    requests_.erase(requests_.begin(), requests_.begin() + static_cast<std::ptrdiff_t>(oldest_));
    oldest_ = 0;
  }
}

}  // namespace weft
