// AES encryption, one block a thread: as four stage kernels, and as one fused kernel.
#include "workloads/aes/arguments.h"

namespace weft::aes {
namespace {

constexpr unsigned kBanks = 32;

__device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ uint4* blocks_at(std::uint64_t address) {
  return static_cast<uint4*>(__cvta_global_to_generic(address));
}

__device__ uint4 operator^(const uint4& a, const uint4& b) {
  return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w};
}

__device__ uint4 as_block(const Columns& columns) {
  return {columns[0], columns[1], columns[2], columns[3]};
}

__device__ unsigned row(unsigned column, unsigned index) {
  return __byte_perm(column, 0, 0x4440 + index);
}

/// Moves each row of a column down by `rows`, wrapping around.
__device__ unsigned rotate_down(unsigned column, unsigned rows) {
  return __funnelshift_l(column, column, 8 * rows);
}

/// The column that has row 0 of `a`, row 1 of `b`, row 2 of `c` and row 3 of `d`.
__device__ unsigned diagonal(unsigned a, unsigned b, unsigned c, unsigned d) {
  return __byte_perm(__byte_perm(a, b, 0x0050), __byte_perm(c, d, 0x7200), 0x7610);
}

__device__ uint4 counter_block(Counter first, unsigned offset) {
  const std::uint64_t low = first.low + offset;
  const std::uint64_t high = first.high + (low < offset ? 1 : 0);
  const auto big_endian = [](std::uint64_t word) {
    return __byte_perm(static_cast<unsigned>(word), 0, 0x0123);
  };
  return {big_endian(high >> 32), big_endian(high), big_endian(low >> 32), big_endian(low)};
}

__device__ unsigned mix_column(unsigned column) {
  const unsigned next = rotate_down(column, 3);
  const unsigned pairs = column ^ next;
  const unsigned doubled = ((pairs & 0x7f7f7f7f) << 1) ^ ((pairs >> 7 & 0x01010101) * 0x1b);
  return doubled ^ next ^ rotate_down(pairs, 2);
}

/// The round table, with a copy in every shared-memory bank so that look-ups never conflict.
class RoundTable {
 public:
  /// Every thread of the block must construct one.
  __device__ explicit RoundTable(std::uint64_t address) {
    __shared__ uint4 copies[kTableEntries * kBanks / 4];
    const auto* table = static_cast<const unsigned*>(__cvta_global_to_generic(address));
#pragma unroll
    for (unsigned first = 0; first < kTableEntries * kBanks / 4; first += kFusedThreads) {
      const unsigned entry = table[(first + threadIdx.x) / (kBanks / 4)];
      copies[first + threadIdx.x] = {entry, entry, entry, entry};
    }
    __syncthreads();
    own_bank_ = reinterpret_cast<const unsigned*>(copies) + threadIdx.x % kBanks;
  }

  /// SubBytes, ShiftRows and MixColumns for the output column that starts at `a`.
  __device__ unsigned round(unsigned a, unsigned b, unsigned c, unsigned d) const {
    return at(a, 0) ^ rotate_down(at(b, 1), 1) ^ rotate_down(at(c, 2), 2) ^
           rotate_down(at(d, 3), 3);
  }

  /// The same without MixColumns. Row 1 of an entry is the plain S-box value.
  __device__ unsigned last_round(unsigned a, unsigned b, unsigned c, unsigned d) const {
    return __byte_perm(__byte_perm(at(a, 0), at(b, 1), 0x0051),
                       __byte_perm(at(c, 2), at(d, 3), 0x0051), 0x5410);
  }

 private:
  __device__ unsigned at(unsigned column, unsigned index) const {
    return own_bank_[row(column, index) * kBanks];
  }

  const unsigned* own_bank_;
};

/// Takes the block by reference: by value, nvcc 12.4 and 13.0 never finish compiling aes_fused.
__device__ uint4 encrypt(const uint4& input, const RoundTable& table,
                         const FusedArguments& arguments) {
  uint4 s = input ^ as_block(arguments.keys[0]);
#pragma unroll 1
  for (unsigned round = 1; round < arguments.rounds; ++round) {
    s = uint4{table.round(s.x, s.y, s.z, s.w), table.round(s.y, s.z, s.w, s.x),
              table.round(s.z, s.w, s.x, s.y), table.round(s.w, s.x, s.y, s.z)} ^
        as_block(arguments.keys[round]);
  }
  return uint4{table.last_round(s.x, s.y, s.z, s.w), table.last_round(s.y, s.z, s.w, s.x),
               table.last_round(s.z, s.w, s.x, s.y), table.last_round(s.w, s.x, s.y, s.z)} ^
         as_block(arguments.keys[arguments.rounds]);
}

/// Replaces this thread's block by `transform(block)`.
template <class Transform>
__device__ void transform_block(Chunk state, Transform transform) {
  if (thread_index() < state.blocks) {
    uint4& block = blocks_at(state.address)[thread_index()];
    block = transform(block);
  }
}

}  // namespace

extern "C" __global__ void aes_sub_bytes(const SubBytesArguments arguments) {
  static_assert(kStageThreads == kTableEntries, "each thread fetches one S-box entry");
  __shared__ unsigned char sbox[kTableEntries];
  sbox[threadIdx.x] =
      static_cast<const unsigned char*>(__cvta_global_to_generic(arguments.sbox))[threadIdx.x];
  __syncthreads();
  const auto substitute = [](unsigned column) -> unsigned {
    return sbox[row(column, 0)] | sbox[row(column, 1)] << 8 | sbox[row(column, 2)] << 16 |
           sbox[row(column, 3)] << 24;
  };
  transform_block(arguments.state, [&](uint4 s) {
    return uint4{substitute(s.x), substitute(s.y), substitute(s.z), substitute(s.w)};
  });
}

extern "C" __global__ void aes_shift_rows(const Chunk state) {
  transform_block(state, [](uint4 s) {
    return uint4{diagonal(s.x, s.y, s.z, s.w), diagonal(s.y, s.z, s.w, s.x),
                 diagonal(s.z, s.w, s.x, s.y), diagonal(s.w, s.x, s.y, s.z)};
  });
}

extern "C" __global__ void aes_mix_columns(const Chunk state) {
  transform_block(state, [](uint4 s) {
    return uint4{mix_column(s.x), mix_column(s.y), mix_column(s.z), mix_column(s.w)};
  });
}

extern "C" __global__ void aes_add_round_key(const AddRoundKeyArguments arguments) {
  const unsigned index = thread_index();
  if (index >= arguments.state.blocks) {
    return;
  }
  uint4* state = blocks_at(arguments.state.address);
  uint4 block = arguments.from_counter ? counter_block(arguments.counter, index) : state[index];
  if (arguments.text != 0) {
    block = block ^ blocks_at(arguments.text)[index];
  }
  state[index] = block ^ as_block(arguments.key);
}

extern "C" __global__ void __launch_bounds__(kFusedThreads)
    aes_fused(const __grid_constant__ FusedArguments arguments) {
  const RoundTable table(arguments.table);
  uint4* text = blocks_at(arguments.text.address);
  for (unsigned i = thread_index(); i < arguments.text.blocks; i += gridDim.x * kFusedThreads) {
    uint4 input = text[i];
    uint4 added{};
    if (arguments.counter_mode) {
      added = input;
      input = counter_block(arguments.counter, i);
    }
    text[i] = encrypt(input, table, arguments) ^ added;
  }
}

}  // namespace weft::aes
