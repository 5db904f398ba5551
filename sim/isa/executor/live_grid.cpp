#include "sim/isa/executor/live_grid.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/isa/architecture.h"
#include "sim/isa/executor/live_block.h"

namespace weft::isa {

LiveGrid::LiveGrid(std::shared_ptr<const Kernel> kernel, const LaunchShape& shape,
                   std::span<const std::span<const std::byte>> arguments, const MemoryView& memory,
                   LoopWatch& watch, LaunchContext context)
    : Grid(std::move(kernel), shape),
      memory_(memory),
      watch_(watch),
      context_(std::move(context)),
      launch_bank_(this->kernel().launch_bank_bytes()) {
  const KernelListing& listing = this->kernel().listing();
  describe_launch();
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
  prepare();
  const auto [cluster, rank] = shape().place_of(index);
  return std::make_unique<LiveBlock>(*this, index, join_cluster(cluster), rank);
}

std::shared_ptr<ClusterMemory> LiveGrid::join_cluster(std::uint64_t cluster) {
  const unsigned blocks = shape().cluster_blocks();
  if (blocks == 1) {
    return std::make_shared<ClusterMemory>(1);
  }
  const std::lock_guard lock(clusters_mutex_);
  auto& [known, started] = starting_clusters_[cluster];
  auto memory = known = known ? known : std::make_shared<ClusterMemory>(blocks);
  if (++started == blocks) {
    starting_clusters_.erase(cluster);
  }
  return memory;
}

// Not at launch: a long queue of launches would hold a copy each, and copies before it in the
// stream may still change the constants.
void LiveGrid::prepare() {
  std::call_once(prepared_, [this] {
    read_module_banks();
    spread_literals();
  });
}

void LiveGrid::print(std::uint64_t turn, std::string_view text) const {
  const std::scoped_lock lock(printing_);
  printed_[turn] += text;
}

void LiveGrid::flush_printing() {
  for (const auto& [turn, text] : std::exchange(printed_, {})) {
    context_.print(text);
  }
}

std::span<const std::byte> LiveGrid::constant_bank(unsigned bank) const {
  switch (bank) {
    case 0: return launch_bank_;
    case kVariableBank: return variable_bank_;
    case kAddressBank: return address_bank_;
    default: return kernel().listing().constant_banks.at(bank);
  }
}

unsigned LiveGrid::local_bytes() const {
  const auto for_calls = static_cast<unsigned>(context_.stack_limit.count());
  return round_up(kernel().listing().local_bytes + (kernel().has_stack_frames() ? for_calls : 0),
                  16U);
}

unsigned LiveGrid::declared_shared_bytes() const {
  return kernel().listing().shared_bytes + static_cast<unsigned>(shape().dynamic_shared.count());
}

// A few kernels use the reserved bytes too. Where those do not come first, they follow.
Allocation LiveGrid::find_own_shared() const {
  const Architecture& target = architecture(kernel().listing().architecture);
  if (std::ranges::count(kernel().literals(), Literal{0, target.scratch_offset}) == 0) {
    return {Address{target.shared_start}, Bytes{declared_shared_bytes()}};
  }
  return {{},
          Bytes{target.shared_start == 0 ? allocated_shared_bytes()
                                         : target.shared_start + declared_shared_bytes()}};
}

unsigned LiveGrid::shared_bytes() const {
  return round_up(static_cast<unsigned>((own_shared_.start + own_shared_.size).value()),
                  kSharedStep);
}

unsigned LiveGrid::allocated_shared_bytes() const {
  return round_up(declared_shared_bytes(), kSharedStep) + kReservedSharedBytes;
}

void LiveGrid::describe_launch() {
  const Architecture& target = architecture(kernel().listing().architecture);
  const auto put = [&](unsigned offset, const auto& value) {
    std::memcpy(&launch_bank_[offset], &value, sizeof(value));
  };
  put(kBlockShapeOffset, shape().block);
  put(kGridShapeOffset, shape().grid);
  put(kSharedWindowOffset, kSharedWindow);
  put(kLocalWindowOffset, kLocalWindow);
  put(kStackTopOffset, local_bytes());
  put(kDynamicSharedOffset, static_cast<std::uint32_t>(shape().dynamic_shared.count()));
  put(kGridIdOffset, context_.grid_id);
  put(kSmCountOffset, context_.sms);
  put(kReservedSharedOffset, kReservedSharedBytes);
  if (target.number >= 90) {
    const Dim3 cluster = shape().cluster.value_or(Dim3{});
    const auto reciprocal = [](unsigned blocks) { return 1 / static_cast<float>(blocks); };
    put(kAllSharedOffset, declared_shared_bytes() + kReservedSharedBytes);
    put(kHasClustersOffset, shape().cluster ? 1U : 0U);
    put(kClusterShapeOffset, cluster);
    put(kClusterReciprocalsOffset,
        std::array{reciprocal(cluster.x), reciprocal(cluster.y), reciprocal(cluster.z)});
    put(kClustersOffset, shape().clusters());
    put(kClusterBlocksOffset, shape().cluster_blocks());
  }
  put(target.own_address_offset,
      kLaunchWindow + (target.number >= 90 ? kernel().listing().parameter_base : 0));
  put(target.constant_window_offset, context_.module.value_or(ModulePlace{}).start.value());
  put(target.grid_workspace_offset, std::rotl(context_.grid_workspace.value(), 32));
  put(target.scratch_offset,
      target.shared_start == 0 ? allocated_shared_bytes() - kReservedSharedBytes : 0);
}

void LiveGrid::read_module_banks() {
  const auto& banks = kernel().listing().constant_banks;
  if (banks.contains(kVariableBank)) {
    variable_bank_ = banks.at(kVariableBank);
    if (context_.module) {
      context_.read(context_.module->start, variable_bank_);
    }
  }
  if (banks.contains(kAddressBank)) {
    address_bank_ = banks.at(kAddressBank);
    for (std::size_t place = 0; place + 8 <= address_bank_.size(); place += 8) {
      relocate(address_bank_, place, context_.module.value_or(ModulePlace{}));
    }
  }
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
