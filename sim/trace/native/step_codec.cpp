#include "sim/trace/native/step_codec.h"

namespace weft::trace {
namespace {

// A step starts with its outcome and these flags.
constexpr unsigned kOutcomeBits = 3;
constexpr unsigned kJumps = 4;
constexpr unsigned kNewLanes = 8;
constexpr unsigned kNamesBarrier = 16;
constexpr unsigned kNamesPhase = 32;
constexpr unsigned kNamesPeers = 64;
constexpr unsigned kIsBlank = 128;

bool reduces_tile(const isa::Instruction& instruction) {
  return instruction.operation == isa::Operation::Atomic && instruction.is_bulk_copy() &&
         instruction.tile_dimensions != 0;
}

bool has_phase(const isa::Instruction& instruction) {
  return instruction.operation == isa::Operation::UseMemoryBarrier ||
         instruction.destination == isa::Destination::SharedInBulk;
}

}  // namespace

void StepCodec::encode(const isa::Step& step, const isa::MemoryAccess& access, Encoder& out) {
  const auto next = static_cast<std::size_t>(step.next - code_.data());
  const bool jumps = next != position_ + 1;
  const bool new_lanes = step.lanes != lanes_;
  const bool names_barrier = step.outcome != isa::Outcome::Continues &&
                             (step.barrier.number != 0 || step.barrier.warps != 0);
  const bool is_blank = code_[position_].is_bulk_copy() && access.is_blank;
  const bool names_phase = has_phase(code_[position_]) && (step.lanes != 0 || is_blank);
  const bool accesses = code_[position_].access_bytes != 0 && step.lanes != 0;
  const bool names_peers = (accesses || is_blank) && access.peers != 0;
  out.number(static_cast<unsigned>(step.outcome) | (jumps ? kJumps : 0) |
             (new_lanes ? kNewLanes : 0) | (names_barrier ? kNamesBarrier : 0) |
             (names_phase ? kNamesPhase : 0) | (names_peers ? kNamesPeers : 0) |
             (is_blank ? kIsBlank : 0));
  if (names_peers) {
    out.number(access.peers);
  }
  if (names_phase) {
    out.number(static_cast<std::uint32_t>(access.phase));
  }
  if (names_barrier) {
    out.number(step.barrier.number);
    out.number(step.barrier.warps);
  }
  if (jumps) {
    out.number(next);
  }
  if (new_lanes) {
    out.number(step.lanes);
  }
  if (accesses && reduces_tile(code_[position_])) {
    out.number(index_of(access.atomic.kind));
    out.number(access.bytes / 8);
  }
  if (accesses) {
    encode_addresses(access, out);
    if (traits_of(code_[position_].unit).uses_texture_unit) {
      encode_texels(*access.texels, out);
    }
  } else if (code_[position_].operation == isa::Operation::Sleep) {
    out.number(access.nanoseconds);
  }
  position_ = next;
  lanes_ = step.lanes;
}

isa::Step StepCodec::decode(Decoder& in, isa::MemoryAccess& access) {
  const std::uint64_t flags = in.below(2 * std::uint64_t{kIsBlank});
  const isa::Instruction& instruction = code_[position_];
  access.peers = static_cast<isa::BlockMask>(
      (flags & kNamesPeers) != 0 ? in.below(1U << isa::kMostClusterBlocks) : 0);
  access.data = nullptr;
  access.copy = nullptr;
  access.bytes = instruction.access_bytes;
  access.atomic.kind = instruction.atomic_kind;
  access.atomic.joins = isa::joining_of(instruction);
  access.is_blank = (flags & kIsBlank) != 0;
  access.phase =
      (flags & kNamesPhase) != 0 ? isa::BarrierPhase{in.word()} : isa::BarrierPhase::Unnamed;
  const auto outcome = static_cast<isa::Outcome>(flags & kOutcomeBits);
  isa::BarrierUse barrier;
  if ((flags & kNamesBarrier) != 0) {
    barrier = {static_cast<std::uint8_t>(in.below(isa::kAllBarriers)),
               static_cast<std::uint8_t>(in.below(0x100))};
  }
  const std::size_t next = (flags & kJumps) != 0 ? in.number() : position_ + 1;
  if (next >= code_.size()) {
    throw in.damaged("a warp leaves its kernel");
  }
  if ((flags & kNewLanes) != 0) {
    lanes_ = in.word();
  }
  access.lanes = lanes_;
  if (code_[position_].access_bytes != 0 && lanes_ != 0) {
    decode_addresses(in, access);
    if (traits_of(code_[position_].unit).uses_texture_unit) {
      access.texels = &decode_texels(in);
    }
  } else if (code_[position_].operation == isa::Operation::Sleep) {
    access.nanoseconds = in.word();
  }
  position_ = next;
  return {&code_[next], lanes_, outcome, barrier};
}

// The first address, then whether the others are evenly spaced, then that spacing or each gap.
void StepCodec::encode_addresses(const isa::MemoryAccess& access, Encoder& out) {
  std::array<std::uint64_t, isa::kWarpSize> packed{};
  std::size_t count = 0;
  isa::for_each_lane(access.lanes,
                     [&](unsigned lane) { packed[count++] = access.addresses[lane]; });
  bool even = true;
  for (std::size_t i = 2; i < count; ++i) {
    even = even && packed[i] - packed[i - 1] == packed[1] - packed[0];
  }
  std::uint64_t& last = last_address_[static_cast<std::size_t>(code_[position_].space)];
  out.difference(packed[0], last);
  last = packed[0];
  out.number(even ? 1 : 0);
  for (std::size_t i = 1; i < (even ? std::min<std::size_t>(count, 2) : count); ++i) {
    out.difference(packed[i], packed[i - 1]);
  }
}

void StepCodec::decode_addresses(Decoder& in, isa::MemoryAccess& access) {
  const isa::Instruction& instruction = code_[position_];
  if (reduces_tile(instruction)) {
    access.atomic.kind =
        static_cast<isa::AtomicKind>(in.below(count_enumerators<isa::AtomicKind>()));
    access.bytes = in.below(2) != 0 ? 8 : 4;
    if (access.atomic.kind == isa::AtomicKind::Wait) {
      throw in.damaged("a reduction is of an unknown kind");
    }
  }
  std::uint64_t& last = last_address_[static_cast<std::size_t>(instruction.space)];
  last = in.difference(last);
  const bool even = in.below(2) != 0;
  const std::uint64_t spacing = even && !std::has_single_bit(access.lanes) ? in.difference(0) : 0;
  std::uint64_t address = last;
  std::uint64_t address_bits = 0;
  bool first = true;
  isa::for_each_lane(access.lanes, [&](unsigned lane) {
    if (!std::exchange(first, false)) {
      address = even ? address + spacing : in.difference(address);
    }
    access.addresses[lane] = address;
    address_bits |= address;
  });
  if (address_bits % access.bytes != 0) {
    throw in.damaged("an address is misaligned");
  }
}

void StepCodec::encode_texels(const isa::TexelAccess& texels, Encoder& out) {
  out.number(texels.work.half_turns);
  out.number(texels.work.squares);
  out.number(texels.work.results);
  out.number(texels.pieces.size());
  for (const isa::MemoryAccess& piece : texels.pieces) {
    out.number(piece.lanes);
    out.number(static_cast<unsigned>(std::countr_zero(piece.bytes)));
    encode_addresses(piece, out);
  }
}

const isa::TexelAccess& StepCodec::decode_texels(Decoder& in) {
  texels_.work = {static_cast<std::uint16_t>(in.below(0x1000)),
                  static_cast<std::uint8_t>(in.below(5)), static_cast<std::uint8_t>(in.below(5))};
  texels_.pieces.resize(in.below(isa::TexelAccess::kMostPieces + 1));
  for (isa::MemoryAccess& piece : texels_.pieces) {
    piece.lanes = in.word();
    piece.bytes = static_cast<std::uint8_t>(1U << in.below(5));
    if (piece.lanes == 0) {
      throw in.damaged("an access to texels has no lanes");
    }
    decode_addresses(in, piece);
  }
  return texels_;
}

}  // namespace weft::trace
