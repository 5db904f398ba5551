// The steps of AES on one thread's block, for all the kernels.
#pragma once

#include "workloads/aes/arguments.h"

namespace weft::aes {

constexpr unsigned kBanks = 32;

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline uint4* blocks_at(std::uint64_t address) {
  return static_cast<uint4*>(__cvta_global_to_generic(address));
}

__device__ inline uint4 operator^(const uint4& a, const uint4& b) {
  return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w};
}

__device__ inline uint4 as_block(const Columns& columns) {
  return {columns[0], columns[1], columns[2], columns[3]};
}

__device__ inline unsigned row(unsigned column, unsigned index) {
  return __byte_perm(column, 0, 0x4440 + index);
}

/// Moves each row of a column down by `rows`, wrapping around.
__device__ inline unsigned rotate_down(unsigned column, unsigned rows) {
  return __funnelshift_l(column, column, 8 * rows);
}

/// The column that has row 0 of `a`, row 1 of `b`, row 2 of `c` and row 3 of `d`.
__device__ inline unsigned diagonal(unsigned a, unsigned b, unsigned c, unsigned d) {
  return __byte_perm(__byte_perm(a, b, 0x0050), __byte_perm(c, d, 0x7200), 0x7610);
}

__device__ inline uint4 counter_block(Counter first, unsigned offset) {
  const std::uint64_t low = first.low + offset;
  const std::uint64_t high = first.high + (low < offset ? 1 : 0);
  const auto big_endian = [](std::uint64_t word) {
    return __byte_perm(static_cast<unsigned>(word), 0, 0x0123);
  };
  return {big_endian(high >> 32), big_endian(high), big_endian(low >> 32), big_endian(low)};
}

__device__ inline unsigned mix_column(unsigned column) {
  const unsigned next = rotate_down(column, 3);
  const unsigned pairs = column ^ next;
  const unsigned doubled = ((pairs & 0x7f7f7f7f) << 1) ^ ((pairs >> 7 & 0x01010101) * 0x1b);
  return doubled ^ next ^ rotate_down(pairs, 2);
}

__device__ inline uint4 sub_bytes(const uint4& s, const unsigned char* sbox) {
  const auto substitute = [&](unsigned column) -> unsigned {
    return sbox[row(column, 0)] | sbox[row(column, 1)] << 8 | sbox[row(column, 2)] << 16 |
           sbox[row(column, 3)] << 24;
  };
  return {substitute(s.x), substitute(s.y), substitute(s.z), substitute(s.w)};
}

__device__ inline uint4 shift_rows(const uint4& s) {
  return {diagonal(s.x, s.y, s.z, s.w), diagonal(s.y, s.z, s.w, s.x), diagonal(s.z, s.w, s.x, s.y),
          diagonal(s.w, s.x, s.y, s.z)};
}

__device__ inline uint4 mix_columns(const uint4& s) {
  return {mix_column(s.x), mix_column(s.y), mix_column(s.z), mix_column(s.w)};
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

  __device__ uint4 round(const uint4& s) const {
    return {round(s.x, s.y, s.z, s.w), round(s.y, s.z, s.w, s.x), round(s.z, s.w, s.x, s.y),
            round(s.w, s.x, s.y, s.z)};
  }

  __device__ uint4 last_round(const uint4& s) const {
    return {last_round(s.x, s.y, s.z, s.w), last_round(s.y, s.z, s.w, s.x),
            last_round(s.z, s.w, s.x, s.y), last_round(s.w, s.x, s.y, s.z)};
  }

 private:
  __device__ unsigned at(unsigned column, unsigned index) const {
    // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): 32 bits suffice.
    return own_bank_[row(column, index) * kBanks];
  }

  const unsigned* own_bank_;
};

}  // namespace weft::aes
