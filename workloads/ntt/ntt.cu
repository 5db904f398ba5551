// The number-theoretic transform: several stages in a launch, one butterfly a thread in each.
#include "workloads/field/arithmetic.cuh"
#include "workloads/field/pieces.cuh"
#include "workloads/ntt/arguments.h"

namespace weft::ntt {
namespace {

using field::Element;
using field::FrLimbs;

__device__ unsigned low_bits(unsigned value, unsigned count) {
  return value - (value >> count << count);
}

/// Makes room for `count` bits at `position`.
__device__ unsigned spread(unsigned value, unsigned position, unsigned count) {
  return (value >> position << (position + count)) + low_bits(value, position);
}

/// The block's elements between two stages. Halves lie apart, so that neighbours share no bank.
class Tile {
 public:
  __device__ Tile(unsigned group, unsigned log_groups) : group_(group), log_groups_(log_groups) {}

  __device__ Element get(unsigned position) const {
    return field::read_pieces<uint4>([&](unsigned half) { return place(position, half); });
  }
  __device__ void put(unsigned position, const Element& value) const {
    field::write_pieces<uint4>(value, [&](unsigned half) { return place(position, half); });
  }

 private:
  __device__ uint4* place(unsigned position, unsigned half) const {
    __shared__ uint4 halves[2][2 << kLogThreads];
    return &halves[half][(position << log_groups_) + group_];
  }

  unsigned group_;
  unsigned log_groups_;
};

}  // namespace

extern "C" __global__ void __launch_bounds__(1 << kLogThreads) ntt_pass(const PassArguments pass) {
  const unsigned group_in_block = low_bits(threadIdx.x, pass.log_groups);
  const unsigned group = (blockIdx.x << pass.log_groups) + group_in_block;
  const unsigned upper = threadIdx.x >> pass.log_groups;  // Positions within the group.
  const unsigned lower = upper + (1U << (pass.stages - 1));
  const unsigned frequency = pass.first_held + low_bits(group, pass.log_held);
  const Tile tile(group_in_block, pass.log_groups);

  const unsigned log_spacing = pass.log_count - pass.stages;
  Element x = field::load_element(pass.from, group + (upper << log_spacing));
  Element y = field::load_element(pass.from, group + (lower << log_spacing));
#pragma unroll 1
  for (unsigned stage = 0;; ++stage) {
    const unsigned power = (frequency + (low_bits(upper, stage) << pass.log_finished))
                           << (pass.log_n - 1 - pass.log_finished - stage);
    const Element turned =
        field::multiply<FrLimbs>(y, field::load_element(pass.twiddles, power), pass.modulus);
    y = field::subtract(x, turned, pass.modulus);
    x = field::add(x, turned, pass.modulus);
    if (stage + 1 == pass.stages) {
      break;
    }
    tile.put(spread(upper, stage, 1), x);
    tile.put(spread(upper, stage, 1) + (1U << stage), y);
    __syncthreads();
    x = tile.get(upper);
    y = tile.get(lower);
    __syncthreads();
  }
  if (pass.scales != 0) {
    x = field::multiply<FrLimbs>(x, pass.scale, pass.modulus);
    y = field::multiply<FrLimbs>(y, pass.scale, pass.modulus);
  }
  const unsigned first = spread(group, pass.log_held, pass.stages);
  field::store_element(pass.to, first + (upper << pass.log_held), x);
  field::store_element(pass.to, first + (lower << pass.log_held), y);
}

extern "C" __global__ void ntt_deal(const DealArguments deal) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned pile = low_bits(index, deal.log_piles);
  field::store_element(deal.to,
                       (pile << (deal.log_count - deal.log_piles)) + (index >> deal.log_piles),
                       field::load_element(deal.from, index));
}

}  // namespace weft::ntt
