#include "sim/checks/stray_accesses.h"

#include <fmt/format.h>

namespace weft::checks {
namespace {

constexpr std::string_view kStrayWrite = "stray write";

/// A copy does to shared memory the opposite of what it does to global memory.
bool writes(const isa::Instruction& instruction, isa::Space space) {
  const bool reads = instruction.operation == isa::Operation::Load ||
                     instruction.operation == isa::Operation::CallByAddress;
  const bool is_copy = instruction.destination != isa::Destination::Registers &&
                       instruction.space == isa::Space::Global;
  return is_copy && space == isa::Space::Shared ? reads : !reads;
}

// Host addresses differ from run to run, so they are left out.
std::string nearest_text(const isa::StrayAccess& stray) {
  const auto [start, size] = stray.nearest;
  switch (stray.space) {
    case isa::Space::Shared:
      return stray.is_freed ? "the shared memory of a block of its cluster that has ended, which "
                              "a card answers by ending the kernel"
                            : fmt::format("the block's {} bytes of shared memory", size.count());
    case isa::Space::Local:
      return fmt::format("the thread's {} bytes of local memory", size.count());
    case isa::Space::Constant: return fmt::format("a constant bank of {} bytes", size.count());
    case isa::Space::Global: break;
  }
  const auto owner = allocated_on(start);
  return fmt::format(
      "{} allocation of {} bytes {}", stray.is_freed ? "a freed" : "an", size.count(),
      owner ? fmt::format("at {:#x} (memory of {})", start.value(), place_name(owner))
            : "in pinned or managed memory");
}

std::string distance_text(const isa::StrayAccess& stray) {
  const Address start = stray.nearest.start;
  const Address end = start + stray.nearest.size;
  if (stray.is_freed) {
    return fmt::format("at offset {} of", (stray.address - std::min(start, stray.address)).count());
  }
  if (stray.address < start) {
    return fmt::format("{} bytes before the start of", (start - stray.address).count());
  }
  return stray.address < end
             ? fmt::format("{} of them past the end of", (stray.address + stray.size - end).count())
             : fmt::format("{} bytes past the end of", (stray.address - end).count());
}

}  // namespace

void note_stray(FindingLog& log, const Launch& launch, const isa::StrayAccess& stray) {
  const bool is_write = writes(launch.kernel->instructions()[stray.instruction], stray.space);
  log.note({launch, stray.block, {stray.instruction, is_write ? 1 : 0}, !is_write}, [&] {
    return FindingLog::Example{
        fmt::format("{} of {} bytes, {} {}", is_write ? kStrayWrite : "stray read",
                    stray.size.count(), distance_text(stray), nearest_text(stray)),
        fmt::format("{}, block {}, thread {}", launch.kernel->describe(stray.instruction),
                    coordinates_text(stray.block),
                    coordinates_text(launch.block_shape.point(stray.thread)))};
  });
}

bool is_stray_write(const Finding& finding) {
  return finding.kind == kStrayKind && finding.message.starts_with(kStrayWrite);
}

}  // namespace weft::checks
