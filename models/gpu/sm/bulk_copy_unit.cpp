#include "models/gpu/sm/bulk_copy_unit.h"

#include "sim/core/schema.h"

namespace weft {

void BulkCopyUnit::Params::describe(Schema& schema) {
  schema.number("latency", latency, {1_cycles, 100'000_cycles},
                "From the instruction that asks for a bulk copy to its first request");
  schema.number("read_width", read_width, {1.0, 4096.0},
                "Bytes a cycle that an SM's bulk copies can ask of global memory");
}

BulkCopyUnit::BulkCopyUnit(const Params& params, SmMemory& memory, Ended on_end)
    : latency_(params.latency),
      memory_(memory),
      on_end_(std::move(on_end)),
      reads_(kSectorBytes / params.read_width) {}

void BulkCopyUnit::start_next(Cycles cycle) {
  const Order& order = orders_.front();
  WarpLoad& piece = pieces_.take();
  piece.is_bulk = true;
  piece.warp = order.warp;
  piece.landing = order.landing;
  piece.scoreboard = order.scoreboard;
  if (order.instruction != nullptr) {
    send(order, piece, cycle);
  }
  orders_.pop_front();
  if (piece.fills_awaited == 0) {
    end(piece, cycle);
  }
}

void BulkCopyUnit::send(const Order& order, WarpLoad& piece, Cycles cycle) {
  memory_.begin(order.source, cycle);
  LineAccesses buffer;
  const std::span<const LineAccess> parts = coalesce(order.access, buffer);
  if (order.instruction->operation == isa::Operation::Load) {
    piece.begin(order.access);
    for (const LineAccess& part : parts) {
      memory_.load(part, order.access, piece, true, cycle);
      reads_.take(cycle, count_of(part.sectors));
    }
    free_ = reads_.next_free();
    return;
  }
  const CacheTurn turn{.passes = {}, .is_ordered = true};
  memory_.open_turn(turn, parts.size(), cycle);
  for (const LineAccess& part : parts) {
    if (order.instruction->operation == isa::Operation::Atomic) {
      memory_.atomic(part, order.access, nullptr, cycle);
    } else {
      memory_.store(part, order.access, cycle);
    }
  }
  memory_.close_turn(turn, cycle);
  free_ = memory_.port_free_at();
}

void BulkCopyUnit::end(WarpLoad& piece, Cycles cycle) {
  on_end_(piece, cycle);
  pieces_.give_back(piece);
}

}  // namespace weft
