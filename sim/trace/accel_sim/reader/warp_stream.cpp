#include "sim/trace/accel_sim/reader/warp_stream.h"

#include "sim/trace/accel_sim/reader/placement.h"

namespace weft::accel_sim {
namespace {

/// What a warp takes from the spool at a time.
constexpr std::uint64_t kSpoolRead = (4_KiB).count();
constexpr std::size_t kLongestStep = (isa::kWarpSize + 5) * trace::kLongestNumber;

}  // namespace

WarpStream::WarpStream(const StepTable::Entries& kinds, const trace::Spool& spool,
                       PackedWarp packed)
    : kinds_(kinds.data()), in_(std::move(packed.bytes)), spool_(&spool), spooled_(packed.spooled) {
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

[[gnu::always_inline]] inline void WarpStream::look_ahead() {
  if (in_.left() < kLongestStep && spooled_.size() != 0) [[unlikely]] {
    read_from_spool();
  }
  in_.prefetch();
  const std::uint64_t head = in_.number();
  next_ = kinds_[head / 2];
  if (head % 2 != 0) {
    lanes_ = in_.word();
  }
}

[[gnu::noinline]] void WarpStream::read_from_spool() {
  const std::uint64_t end = std::min(spooled_.end, spooled_.begin + kSpoolRead);
  in_.extend(spool_->read({std::exchange(spooled_.begin, end), end}));
}

void WarpStream::read_addresses(const isa::Instruction& instruction, isa::MemoryAccess& access) {
  access.lanes = lanes_;
  access.bytes = instruction.access_bytes;
  access.data = nullptr;
  access.atomic = {isa::AtomicKind::Add, access.bytes};
  const Placement place(instruction.space, access.bytes);
  const auto form = static_cast<AddressForm>(in_.number());
  if (form == AddressForm::Absent) {
    access.addresses.fill(place(0));
    return;
  }
  std::uint64_t address = last_address_ = in_.difference(last_address_);
  if (form == AddressForm::Strided) {
    const std::uint64_t stride = in_.difference(0);
    isa::for_each_lane(lanes_, [&](unsigned lane) {
      access.addresses[lane] = place(address);
      address += stride;
    });
    return;
  }
  const auto read_offsets = [&]<class Offset>(Offset) {
    // A copy, which the compiler knows to lie apart from the addresses, lets it use vectors.
    std::array<Offset, isa::kWarpSize> offsets;
    const std::string_view packed = in_.view();
    if (lanes_ == isa::kAllLanes) {
      std::memcpy(offsets.data(), packed.data(), sizeof(offsets));
    } else {
      const char* next = packed.data();
      isa::for_each_bit(lanes_, [&](unsigned lane) {
        std::memcpy(&offsets[lane], std::exchange(next, next + sizeof(Offset)), sizeof(Offset));
      });
    }
    isa::for_each_lane(lanes_, [&](unsigned lane) {
      access.addresses[lane] = place(address + static_cast<std::uint64_t>(offsets[lane]));
    });
  };
  form == AddressForm::Near ? read_offsets(std::int16_t{}) : read_offsets(std::int64_t{});
}

}  // namespace weft::accel_sim
