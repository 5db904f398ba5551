// The executor's side of `printf` and `assert`.
#include <fmt/format.h>

#include "sim/isa/architecture.h"
#include "sim/isa/executor/device_printf.h"
#include "sim/isa/executor/live_block.h"

namespace weft::isa {

// Arguments are in the registers from R4 on, and so is the result. The call returns at once.
void LiveBlock::call_builtin(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Lanes* const arguments = &warp.registers.row(instruction.result);
  std::string failures;
  for_each_bit(lanes, [&](unsigned lane) {
    const auto pair = [&](unsigned first) {
      return std::uint64_t{arguments[first + 1][lane]} << 32 | arguments[first][lane];
    };
    const auto string = [&](std::uint64_t address) { return string_at(warp, lane, address); };
    const auto argument = [&](unsigned offset, unsigned bytes) {
      std::uint64_t value = 0;
      peek(warp, lane, pair(2) + offset, std::as_writable_bytes(std::span{&value, 1}).first(bytes));
      return value;
    };
    const std::uint64_t number =
        (std::uint64_t{warp.registers[instruction.sources[1]][lane]} << 32 |
         warp.registers[instruction.sources[0]][lane]) -
        kBuiltinWindow;
    if (number == index_of(Builtin::Printf)) {
      const Printed printed = print_formatted(string(pair(0)), {argument, string});
      grid_.context().print(printed.text);
      arguments[0][lane] = printed.arguments;
    } else if (number == index_of(Builtin::AssertFail)) {
      const Dim3 thread = grid_.shape().block.point(warp.first_thread + lane);
      failures += fmt::format(
          "\n{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.",
          string(pair(2)), arguments[4][lane], string(pair(6)), coordinates_.x, coordinates_.y,
          coordinates_.z, thread.x, thread.y, thread.z, string(pair(0)));
    } else {
      fault(warp, lane,
            fmt::format("it calls {}, which is not supported",
                        kBuiltinNames[number < kBuiltinNames.size() ? number : 0]));
    }
    watch_.note_progress();
  });
  if (!failures.empty()) {
    throw ThreadFault(ThreadFault::Kind::Assertion,
                      grid_.kernel().describe(instruction) + ": an assertion failed" + failures);
  }
  warp.convergence.advance();
}

void LiveBlock::peek(const Warp& warp, unsigned lane, std::uint64_t address,
                     std::span<std::byte> bytes) const {
  const Space space = space_of(address);
  MemoryAccess access{{}, 1U << lane, static_cast<std::uint8_t>(bytes.size())};
  if (space == Space::Global) {
    access.addresses[lane] = address;
    place_lane(warp, false, access, lane);
    grid_.context().read(Address{address}, bytes);
    return;
  }
  const bool is_shared = space == Space::Shared;
  const auto memory = is_shared ? std::span{shared_}
                                : std::span{local_}.subspan(
                                      (warp.first_thread + lane) * local_bytes_, local_bytes_);
  access.addresses[lane] = static_cast<std::uint32_t>(address);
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
