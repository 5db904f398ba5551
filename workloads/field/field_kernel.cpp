#include "workloads/field/field_kernel.h"

#include <fmt/format.h>

namespace weft::field {

FieldKernel::FieldKernel(Runtime& runtime, GpuId gpu, const FieldSettings& settings, Step step,
                         unsigned steps)
    : runtime_(runtime),
      settings_(settings),
      steps_(steps),
      is_plain_(is_plain(step)),
      kernel_(runtime.load_kernel(gpu, "field", name(step))),
      block_(choose_block()) {
  // Asked now, so that a block which cannot fit is refused before the run.
  runtime.blocks_per_sm(kernel_, shape(1, block_));
}

void FieldKernel::launch(StreamId stream, const Operands& operands, std::uint32_t elements) const {
  const isa::LaunchShape grid = shape(divide_up(elements, block_), block_);
  const auto& [a, b, c, result] = operands;
  const Modulus& modulus = modulus_of(settings_.field);
  if (is_plain_) {
    runtime_.launch_with(
        stream, kernel_, grid,
        Arguments{a.value(), b.value(), result.value(), elements, elements, modulus});
  } else {
    runtime_.launch_with(stream, kernel_, grid,
                         GeneralArguments{a.value(), b.value(), c.value(), result.value(), elements,
                                          steps_, settings_.layout == Layout::Soa ? 1U : 0U,
                                          settings_.tiles ? 1U : 0U, modulus});
  }
}

bool FieldKernel::is_plain(Step step) const {
  return steps_ == 1 && !step.adds_c && settings_.access == Access::Words && !settings_.tiles &&
         settings_.arithmetic == Arithmetic::Ptx;
}

std::string FieldKernel::name(Step step) const {
  if (is_plain_) {
    return fmt::format("field_{}_{}", name_of(step),
                       settings_.layout == Layout::Aos ? "aos" : "soa");
  }
  if (step.operation == Operation::Multiply && settings_.access == Access::Uint4 &&
      settings_.arithmetic == Arithmetic::Ptx) {
    const bool is_once = steps_ == 1 && !step.adds_c && !settings_.tiles;
    return fmt::format("field_{}_{}_uint4{}", name_of(step),
                       settings_.field == Field::Fr ? "fr" : "ptx", is_once ? "_once" : "");
  }
  constexpr std::array kArithmeticNames{"ptx", "portable", "limbwise"};
  return fmt::format("field_{}_{}_{}", name_of(step),
                     kArithmeticNames.at(index_of(settings_.arithmetic)),
                     settings_.access == Access::Words ? "words" : "uint4");
}

isa::LaunchShape FieldKernel::shape(unsigned blocks, unsigned threads) const {
  return {{blocks}, {threads}, settings_.tiles ? Bytes{kTileBytesPerThread} * threads : 0_B};
}

unsigned FieldKernel::choose_block() const {
  if (settings_.block_rule == BlockRule::ByOccupancy) {
    return block_for_occupancy();
  }
  return settings_.block_rule == BlockRule::BySize ? block_for_size(settings_.elements)
                                                   : settings_.block;
}

// Of equally good sizes it takes the smallest, which spreads a small input over the most SMs.
unsigned FieldKernel::block_for_occupancy() const {
  unsigned best = isa::kWarpSize;
  unsigned most_resident = 0;
  try {
    for (unsigned threads = best; threads <= kMaxThreadsPerBlock; threads += isa::kWarpSize) {
      const unsigned resident = threads * runtime_.blocks_per_sm(kernel_, shape(1, threads));
      if (resident > most_resident) {
        most_resident = resident;
        best = threads;
      }
    }
  } catch (const SettingError&) {
    // This block is too large for an SM, and so is every later one.
  }
  return best;
}

unsigned block_for_size(std::uint64_t elements) {
  unsigned threads = 64;
  for (const std::uint64_t limit : {1'000U, 10'000U, 100'000U}) {
    threads *= elements >= limit ? 2 : 1;
  }
  return threads;
}

}  // namespace weft::field
