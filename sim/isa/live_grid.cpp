#include "sim/isa/live_grid.h"

#include <fmt/format.h>

#include "sim/isa/architecture.h"
#include "sim/isa/live_block.h"

namespace weft::isa {

LiveGrid::LiveGrid(std::shared_ptr<const Kernel> kernel, const LaunchShape& shape,
                   std::span<const std::span<const std::byte>> arguments, const MemoryView& memory,
                   LoopWatch& watch)
    : Grid(std::move(kernel), shape),
      memory_(memory),
      watch_(watch),
      launch_bank_(this->kernel().launch_bank_bytes()) {
  const KernelListing& listing = this->kernel().listing();
  const auto put = [&](unsigned offset, const auto& value) {
    std::memcpy(&launch_bank_[offset], &value, sizeof(value));
  };
  put(kBlockShapeOffset, shape.block);
  put(kGridShapeOffset, shape.grid);
  put(kStackTopOffset, round_up(listing.local_bytes, 16U));
  put(kDynamicSharedOffset, static_cast<std::uint32_t>(shape.dynamic_shared.count()));

  if (arguments.size() != listing.parameters.size()) {
    throw InputError(fmt::format("kernel {} takes {} arguments, not {}", listing.name,
                                 listing.parameters.size(), arguments.size()));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ParameterSlot slot = listing.parameters[i];
    if (arguments[i].size() != slot.size) {
      throw InputError(fmt::format("argument {} of kernel {} has {} bytes, not {}", i + 1,
                                   listing.name, slot.size, arguments[i].size()));
    }
    std::copy(arguments[i].begin(), arguments[i].end(),
              launch_bank_.begin() + listing.parameter_base + slot.offset);
  }
}

std::unique_ptr<BlockStream> LiveGrid::start_block(std::uint64_t index) {
  // Not at launch: a long queue of launches would hold a copy each.
  if (literals_.empty()) {
    spread_literals();
  }
  return std::make_unique<LiveBlock>(*this, index);
}

std::span<const std::byte> LiveGrid::constant_bank(unsigned bank) const {
  return bank == 0 ? launch_bank_ : kernel().listing().constant_banks.at(bank);
}

void LiveGrid::spread_literals() {
  literals_.reserve(kernel().literals().size());
  for (const Literal& literal : kernel().literals()) {
    std::uint32_t value = literal.value;
    if (literal.bank) {
      std::memcpy(&value, &constant_bank(*literal.bank)[literal.value], sizeof(value));
    }
    literals_.emplace_back().fill(value);
  }
}

}  // namespace weft::isa
