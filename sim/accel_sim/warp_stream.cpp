// A packed step is its kind's number, doubled, plus one if new lanes follow. An access goes on with
// the size of an offset, its first address, and each lane's offset from that. With a size of zero,
// a stride takes the offsets' place.
#include "sim/accel_sim/warp_stream.h"

#include "sim/accel_sim/placement.h"

namespace weft::accel_sim {
namespace {

/// What a resident warp keeps in memory.
constexpr std::uint64_t kWarpBytes = (2_KiB).count();
constexpr std::size_t kSpoolPiece = (64_KiB).count();
constexpr std::size_t kLongestStep = (isa::kWarpSize + 5) * trace::kLongestNumber;

}  // namespace

WarpStream::WarpStream(const WarpStore& store, std::string bytes, trace::Spool::Extent spooled)
    : store_(&store), in_(std::move(bytes)), spooled_(spooled) {
  look_ahead();
}

isa::Step WarpStream::step(isa::MemoryAccess& access) {
  const StepTable::Entry& entry = *next_;
  const isa::LaneMask lanes = lanes_;
  if (entry.instruction.access_bytes != 0 && lanes != 0) {
    read_addresses(entry.instruction, access);
  } else if (entry.instruction.operation == isa::Operation::Sleep) {
    access.nanoseconds = in_.word();
  }
  if (entry.outcome != isa::Outcome::Exited) {
    look_ahead();
  }
  return {next(), lanes, entry.outcome, {}, !entry.jumps};
}

void WarpStream::look_ahead() {
  if (in_.left() < kLongestStep && spooled_.size() != 0) {
    const std::uint64_t end = std::min(spooled_.end, spooled_.begin + kWarpBytes);
    in_.extend(store_->spool.read({std::exchange(spooled_.begin, end), end}));
  }
  in_.prefetch();
  const std::uint64_t head = in_.number();
  next_ = &store_->steps[head / 2];
  if (head % 2 != 0) {
    lanes_ = in_.word();
  }
}

void WarpStream::read_addresses(const isa::Instruction& instruction, isa::MemoryAccess& access) {
  access.lanes = lanes_;
  access.bytes = instruction.access_bytes;
  access.data = nullptr;
  access.atomic = {isa::AtomicKind::Add, access.bytes};
  const Placement place(instruction.space, access.bytes);
  const std::uint64_t offset_bytes = in_.number();
  std::uint64_t address = last_address_ = in_.difference(last_address_);
  const auto read_offsets = [&](auto offset) {
    const char* next = in_.view().data();
    isa::for_each_lane(lanes_, [&](unsigned lane) {
      std::memcpy(&offset, std::exchange(next, next + sizeof(offset)), sizeof(offset));
      access.addresses[lane] = place(address + static_cast<std::uint64_t>(offset));
    });
  };
  switch (offset_bytes) {
    case sizeof(std::int16_t): return read_offsets(std::int16_t{});
    case sizeof(std::int64_t): return read_offsets(std::int64_t{});
    default: break;
  }
  const std::uint64_t stride = in_.difference(0);
  isa::for_each_lane(lanes_, [&](unsigned lane) {
    access.addresses[lane] = place(address);
    address += stride;
  });
}

void WarpPacker::add(const TracedLine& line) {
  const Opcode& opcode = line.code->opcode;
  const isa::Space space = space_of(line);
  const Dependencies::Orders orders = dependencies_.issue(line, space);
  if (held_) {
    held_->control.stall = orders.stall_before;
    // Before Volta, an instruction had 8 bytes, and so had the control word between some.
    held_->jumps = held_->unit == isa::Unit::Control && line.pc - pc_ - 1 >= isa::kInstructionBytes;
    write_held();
  }
  const bool waits = opcode.role == Role::Barrier && arrives_first(line.lanes);
  held_ = {opcode.operation,
           space == isa::Space::Shared ? isa::Unit::Shared : opcode.unit,
           space,
           opcode.scope,
           opcode.access_bytes,
           {.wait_mask = orders.wait_mask, .write_scoreboard = orders.write_scoreboard},
           waits ? isa::Outcome::WaitsForBlock : isa::Outcome::Continues};
  pc_ = line.pc;
  held_has_new_lanes_ = std::exchange(lanes_, line.lanes) != line.lanes;
  if (held_has_new_lanes_) {
    held_details_.number(line.lanes);
  }
  if (opcode.access_bytes != 0 && line.lanes != 0) {
    pack_addresses(line);
  } else if (opcode.operation == isa::Operation::Sleep) {
    held_details_.number(line.code->immediate);
  }
}

WarpStream WarpPacker::finish() {
  StepKind& last = held_.value();
  if (last.operation == isa::Operation::Fence) {
    last = {};  // Nothing is left for it to hold up.
  }
  last.outcome = isa::Outcome::Exited;
  write_held();
  if (store_.spool.size() == spool_start_ && out_.bytes().size() <= kWarpBytes) {
    return {store_, out_.bytes(), {}};
  }
  return {store_, {}, {spool_start_, store_.spool.append(out_.bytes()).end}};
}

// As in Accel-Sim, the first active lane decides for all.
isa::Space WarpPacker::space_of(const TracedLine& line) const {
  const Opcode& opcode = line.code->opcode;
  if (!opcode.is_generic || line.lanes == 0) {
    return opcode.space;
  }
  const auto lies_in = [&](std::uint64_t window) {
    return window != 0 && line.addresses[0] - window < kWindowBytes;
  };
  if (lies_in(header_.shared_window)) {
    return isa::Space::Shared;
  }
  return lies_in(header_.local_window) ? isa::Space::Local : isa::Space::Global;
}

// The paths of a diverged warp reach a barrier one by one, and the warp waits there only once.
bool WarpPacker::arrives_first(isa::LaneMask lanes) {
  const bool is_next_barrier = (at_barrier_ & lanes) != 0;
  at_barrier_ = is_next_barrier ? lanes : at_barrier_ | lanes;
  return is_next_barrier;
}

void WarpPacker::pack_addresses(const TracedLine& line) {
  const bool is_given = line.code->has_addresses;
  const auto stride = is_given ? line.stride : 0;
  const std::uint64_t first = is_given ? folded(line.addresses[0]) : 0;
  const auto write_start = [&](std::size_t offset_bytes) {
    held_details_.number(offset_bytes);
    held_details_.difference(first, std::exchange(last_address_, first));
  };
  if (stride) {
    write_start(0);
    held_details_.difference(*stride, 0);
    return;
  }
  const auto count = static_cast<std::size_t>(std::popcount(line.lanes));
  const auto write_offsets = [&](const auto& offsets) {
    write_start(sizeof(offsets[0]));
    held_details_.text({reinterpret_cast<const char*>(offsets.data()), count * sizeof(offsets[0])});
  };
  std::array<std::uint16_t, isa::kWarpSize> near{};
  std::uint64_t reach = 0;
  for (std::size_t i = 0; i < count; ++i) {
    near[i] = static_cast<std::uint16_t>(line.addresses[i] - line.addresses[0]);
    reach |= line.addresses[i] - line.addresses[0] + 0x8000;
  }
  if (reach <= 0xffff) {
    write_offsets(near);
    return;
  }
  std::array<std::uint64_t, isa::kWarpSize> far{};
  std::ranges::transform(line.addresses, far.begin(),
                         [&](std::uint64_t address) { return folded(address) - first; });
  write_offsets(far);
}

void WarpPacker::write_held() {
  out_.number(2 * store_.steps.number_of(*held_) + (held_has_new_lanes_ ? 1 : 0));
  if (!held_details_.bytes().empty()) {
    out_.append(held_details_);
    held_details_.clear();
  }
  if (out_.bytes().size() >= kSpoolPiece) {
    store_.spool.append(out_.bytes());
    out_.clear();
  }
}

}  // namespace weft::accel_sim
