// The executor's side of calls by address: `printf`, `assert`, `malloc`, `free`, and pointers to
// functions.
#include <fmt/format.h>

#include "sim/isa/architecture.h"
#include "sim/isa/executor/device_printf.h"
#include "sim/isa/executor/live_block.h"
#include "sim/isa/listing/code_addresses.h"
#include "sim/memory/device_heap.h"

namespace weft::isa {

void LiveBlock::call_by_address(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto number_for = [&](unsigned lane) {
    return (std::uint64_t{warp.registers[instruction.sources[1]][lane]} << 32 |
            warp.registers[instruction.sources[0]][lane]) -
           kBuiltinWindow;
  };
  LaneMask together = 0;
  std::uint32_t target = 0;
  std::string failures;
  // Every group of lanes but the last is diverted. A builtin's lanes go on with the next
  // instruction.
  while (lanes != 0) {
    const unsigned lane = lowest_lane(lanes);
    const std::uint64_t number = number_for(lane);
    if (number < kFunctionSpacing) {
      failures += call_builtin(warp, instruction, lane, static_cast<Builtin>(number));
      watch_.note_progress();
      lanes &= lanes - 1;
      continue;
    }
    if (together != 0) {
      warp.convergence.divert(together, target);
    }
    target = start_of_function(warp, lane, number);
    together = 0;
    for_each_bit(
        lanes, [&](unsigned other) { together |= number_for(other) == number ? 1U << other : 0; });
    lanes &= ~together;
  }
  if (!failures.empty()) {
    throw ThreadFault(ThreadFault::Kind::Assertion,
                      grid_.kernel().describe(instruction) + ": an assertion failed" + failures);
  }
  warp.convergence.branch(together, target);
}

std::uint32_t LiveBlock::start_of_function(const Warp& warp, unsigned lane,
                                           std::uint64_t number) const {
  const auto& banks = grid_.kernel().listing().constant_banks;
  const std::uint64_t place = number / kFunctionSpacing * sizeof(std::uint32_t);
  std::uint32_t start = 0;
  if (number % kFunctionSpacing == 0 && banks.contains(kFunctionBank) &&
      place + sizeof(start) <= banks.at(kFunctionBank).size()) {
    std::memcpy(&start, &banks.at(kFunctionBank)[place], sizeof(start));
  }
  if (start == 0 || start / kInstructionBytes >= grid_.kernel().instructions().size()) {
    fault(
        warp, lane,
        fmt::format("it calls {:#x}, which is no function of its module", kBuiltinWindow + number));
  }
  return start / kInstructionBytes;
}

// Arguments are in the registers from R4 on, and so is the result. The call returns at once.
std::string LiveBlock::call_builtin(Warp& warp, const Instruction& instruction, unsigned lane,
                                    Builtin builtin) {
  Lanes* const arguments = &warp.registers.row(instruction.result);
  const auto pair = [&](unsigned first) {
    return std::uint64_t{arguments[first + 1][lane]} << 32 | arguments[first][lane];
  };
  const auto string = [&](std::uint64_t address) { return string_at(warp, lane, address); };
  const auto argument = [&](unsigned offset, unsigned bytes) {
    std::uint64_t value = 0;
    peek(warp, lane, pair(2) + offset, std::as_writable_bytes(std::span{&value, 1}).first(bytes));
    return value;
  };
  DeviceHeap* const heap = grid_.context().heap.get();
  switch (builtin) {
    case Builtin::Printf: {
      const Printed printed = print_formatted(string(pair(0)), {argument, string});
      const std::uint64_t block = grid_.shape().grid.index_of(coordinates_);
      grid_.print(is_on_sm_ ? warp.seat.sm : grid_.shape().place_of(block).cluster, printed.text);
      arguments[0][lane] = printed.arguments;
      return {};
    }
    case Builtin::AssertFail: {
      const Dim3 thread = grid_.shape().block.point(warp.first_thread + lane);
      return fmt::format(
          "\n{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.",
          string(pair(2)), arguments[4][lane], string(pair(6)), coordinates_.x, coordinates_.y,
          coordinates_.z, thread.x, thread.y, thread.z, string(pair(0)));
    }
    case Builtin::Malloc: {
      const Address start = heap != nullptr ? heap->allocate(Bytes{pair(0)}) : Address{};
      arguments[0][lane] = static_cast<std::uint32_t>(start.value());
      arguments[1][lane] = static_cast<std::uint32_t>(start.value() >> 32);
      return {};
    }
    case Builtin::Free:
      // A card ignores what lies outside its heap.
      if (const Address start{pair(0)};
          heap != nullptr && heap->memory().holds(start, 1_B) && !heap->free(start)) {
        fault(warp, lane, fmt::format("it frees {:#x}, which is not allocated", start.value()));
      }
      return {};
    default:
      fault(warp, lane, fmt::format("it calls {}, which is not supported", kBuiltinNames[0]));
  }
}

void LiveBlock::peek(const Warp& warp, unsigned lane, std::uint64_t address,
                     std::span<std::byte> bytes) const {
  const Space space = space_of(address);
  MemoryAccess access{{}, 1U << lane, static_cast<std::uint8_t>(bytes.size())};
  if (const auto bank = grid_.constant_bank(0);
      address >= kLaunchWindow && address - kLaunchWindow <= bank.size() - bytes.size()) {
    std::memcpy(bytes.data(), &bank[address - kLaunchWindow], bytes.size());
    return;
  }
  if (space == Space::Global) {
    access.addresses[lane] = address;
    place_lane(warp, false, access, lane);
    grid_.context().read(Address{address}, bytes);
    return;
  }
  const bool is_shared = space == Space::Shared;
  const auto memory = is_shared ? shared_
                                : std::span{local_}.subspan(
                                      (warp.first_thread + lane) * local_bytes_, local_bytes_);
  access.addresses[lane] = offset_of(address);
  check_within(warp, access, memory.size(), is_shared ? "shared" : "local");
  std::memcpy(bytes.data(), &memory[access.addresses[lane]], bytes.size());
}

std::string LiveBlock::string_at(const Warp& warp, unsigned lane, std::uint64_t address) const {
  std::string text;
  while (true) {
    std::byte next{};
    peek(warp, lane, address + text.size(), {&next, 1});
    if (next == std::byte{0}) {
      return text;
    }
    text += static_cast<char>(next);
  }
}

}  // namespace weft::isa
