// The kernels of a training step: products of BF16 matrices on the tensor cores, and the update.
#pragma once

#include <cstdint>

/// The upper half of a float.
using Bf16 = std::uint16_t;

/// Every matrix is square: a layer has this many inputs and outputs, and a GPU as many samples.
constexpr unsigned kSide = 512;
constexpr unsigned kValues = kSide * kSide;

/// A block makes a tile of the product, and each of its four warps a quarter of that.
constexpr unsigned kTile = 64;
constexpr unsigned kProductThreads = 128;
constexpr unsigned kUpdateThreads = 256;

/// Which index of a factor the product sums over.
enum class Sum { AlongRows, DownColumns };

/// The padding spreads a column over all banks.
using Tile = Bf16[kTile][kTile + 8];

inline __device__ unsigned shared_address(const Bf16& place) {
  return static_cast<unsigned>(__cvta_generic_to_shared(&place));
}

inline __device__ unsigned packed(float first, float second) {
  unsigned pair = 0;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}

template <Sum Way>
__device__ void start_copy(Tile& tile, const Bf16* matrix, unsigned outer, unsigned inner) {
  const Bf16* corner =
      matrix + (Way == Sum::AlongRows ? outer * kSide + inner : inner * kSide + outer);
  const unsigned column = threadIdx.x % 8 * 8;
#pragma unroll
  for (unsigned rows = 0; rows < kTile; rows += kProductThreads / 8) {
    const unsigned row = rows + threadIdx.x / 8;
    asm volatile(
        "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(tile[row][column])),
        "l"(corner + row * kSide + column));
  }
}

/// 16 by 16 values, as the tensor cores want them.
template <Sum Way>
__device__ void load_fragment(unsigned (&words)[4], const Tile& tile, unsigned outer,
                              unsigned inner) {
  const unsigned line = threadIdx.x % 8;
  outer += threadIdx.x & 8;
  inner += (threadIdx.x & 16) / 2;
  if constexpr (Way == Sum::AlongRows) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(tile[outer + line][inner])));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(tile[inner + line][outer])));
  }
}

inline __device__ void multiply_add(float (&sums)[4], const unsigned (&left)[4], unsigned low,
                                    unsigned high) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(low), "r"(high));
}

/// Calls `finish(pair, first, second)` for this thread's pairs of neighbours in the product.
template <Sum LeftWay, Sum RightWay, class Finish>
__device__ void multiply(const Bf16* left, const Bf16* right, Finish finish) {
  __shared__ __align__(16) Tile lefts[2];
  __shared__ __align__(16) Tile rights[2];
  const auto start_copies = [&](unsigned step) {
    start_copy<LeftWay>(lefts[step % 2], left, blockIdx.y * kTile, step * kTile);
    start_copy<RightWay>(rights[step % 2], right, blockIdx.x * kTile, step * kTile);
  };
  const unsigned first_row = threadIdx.x / 64 * 32;
  const unsigned first_column = threadIdx.x & 32;
  float sums[2][4][4] = {};
  start_copies(0);
#pragma unroll 2
  for (unsigned step = 0; step < kSide / kTile; ++step) {
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    if (step + 1 < kSide / kTile) {
      start_copies(step + 1);
    }
#pragma unroll
    for (unsigned inner = 0; inner < kTile; inner += 16) {
      unsigned rows[2][4];
      unsigned columns[2][4];
      for (unsigned half = 0; half < 2; ++half) {
        load_fragment<LeftWay>(rows[half], lefts[step % 2], first_row + 16 * half, inner);
        load_fragment<RightWay>(columns[half], rights[step % 2], first_column + 16 * half, inner);
      }
      for (unsigned i = 0; i < 2; ++i) {
        for (unsigned j = 0; j < 4; ++j) {
          multiply_add(sums[i][j], rows[i], columns[j / 2][j % 2], columns[j / 2][2 + j % 2]);
        }
      }
    }
  }
  const unsigned row = blockIdx.y * kTile + first_row + threadIdx.x % 32 / 4;
  const unsigned pair = (row * kSide + blockIdx.x * kTile + first_column) / 2 + threadIdx.x % 4;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    for (unsigned j = 0; j < 4; ++j) {
      const float* two = &sums[i / 2][j][i % 2 * 2];
      finish(pair + (i * 8 * kSide + j * 8) / 2, two[0], two[1]);
    }
  }
}

inline __device__ unsigned* pairs_of(Bf16* values) { return reinterpret_cast<unsigned*>(values); }

inline __device__ float2 pair_at(const Bf16* values, unsigned pair) {
  const unsigned word = __ldg(reinterpret_cast<const unsigned*>(values) + pair);
  return {__uint_as_float(word << 16), __uint_as_float(word & 0xffff0000U)};
}

/// A hidden layer, with ReLU.
static __global__ void forward(const Bf16* inputs, const Bf16* weights, Bf16* outputs) {
  multiply<Sum::AlongRows, Sum::AlongRows>(inputs, weights, [=](unsigned pair, float a, float b) {
    pairs_of(outputs)[pair] = packed(fmaxf(a, 0), fmaxf(b, 0));
  });
}

/// The last layer. Its error is the gradient of half the squared distance from the targets.
static __global__ void forward_to_error(const Bf16* inputs, const Bf16* weights,
                                        const Bf16* targets, Bf16* errors) {
  multiply<Sum::AlongRows, Sum::AlongRows>(inputs, weights, [=](unsigned pair, float a, float b) {
    const float2 target = pair_at(targets, pair);
    pairs_of(errors)[pair] = packed(a - target.x, b - target.y);
  });
}

/// From a layer's errors to those of the layer before, whose outputs are `inputs`.
static __global__ void backward(const Bf16* errors, const Bf16* weights, const Bf16* inputs,
                                Bf16* earlier) {
  multiply<Sum::AlongRows, Sum::DownColumns>(errors, weights, [=](unsigned pair, float a, float b) {
    const float2 input = pair_at(inputs, pair);
    pairs_of(earlier)[pair] = packed(input.x > 0 ? a : 0, input.y > 0 ? b : 0);
  });
}

/// Summed over this GPU's samples.
static __global__ void weight_gradient(const Bf16* errors, const Bf16* inputs, float* gradients) {
  multiply<Sum::DownColumns, Sum::DownColumns>(
      errors, inputs, [=](unsigned pair, float a, float b) {
        reinterpret_cast<float2*>(gradients)[pair] = {a, b};
      });
}

/// Four weights a thread. The products use their rounded copies.
static __global__ void update(const float* gradients, float rate, float* weights, Bf16* rounded) {
  const unsigned quad = blockIdx.x * kUpdateThreads + threadIdx.x;
  const float4 slope = reinterpret_cast<const float4*>(gradients)[quad];
  const float4 old = reinterpret_cast<const float4*>(weights)[quad];
  const float4 fresh{fmaf(-rate, slope.x, old.x), fmaf(-rate, slope.y, old.y),
                     fmaf(-rate, slope.z, old.z), fmaf(-rate, slope.w, old.w)};
  reinterpret_cast<float4*>(weights)[quad] = fresh;
  reinterpret_cast<uint2*>(rounded)[quad] = {packed(fresh.x, fresh.y), packed(fresh.z, fresh.w)};
}
