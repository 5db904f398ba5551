// AES encryption, one block a thread: as four stage kernels, and fused into one.
#include "workloads/aes/steps.cuh"

namespace weft::aes {
namespace {

/// Takes the block by reference: by value, nvcc 12.4 and 13.0 never finish compiling aes_fused.
__device__ uint4 encrypt(const uint4& input, const RoundTable& table,
                         const FusedArguments& arguments) {
  uint4 s = input ^ as_block(arguments.keys[0]);
#pragma unroll 1
  for (unsigned round = 1; round < arguments.rounds; ++round) {
    s = table.round(s) ^ as_block(arguments.keys[round]);
  }
  return table.last_round(s) ^ as_block(arguments.keys[arguments.rounds]);
}

/// The round table, and the same rotated by two rows, each with a copy in every bank.
///
/// An entry of both takes 256 bytes, so one byte permutation makes a look-up's address from the
/// state's byte and the lane. A column then needs one rotation instead of three. That leaves the
/// look-ups themselves as the limit, where RoundTable is bound by the ALU.
class TwoTables {
 public:
  /// Every thread of the block must construct one.
  __device__ explicit TwoTables(std::uint64_t address) : own_bank_(threadIdx.x % kBanks * 4) {
    constexpr unsigned kItemsPerEntry = 2 * kBanks / 4;
    const auto* table = static_cast<const unsigned*>(__cvta_global_to_generic(address));
    const unsigned rows = threadIdx.x % kItemsPerEntry < kItemsPerEntry / 2 ? 0 : 2;
#pragma unroll
    for (unsigned first = 0; first < kTableEntries * kItemsPerEntry; first += kFusedThreads) {
      const unsigned entry = rotate_down(table[(first + threadIdx.x) / kItemsPerEntry], rows);
      copies()[first + threadIdx.x] = {entry, entry, entry, entry};
    }
    __syncthreads();
  }

  /// A whole round. The key is added before the rotation, so it comes rotated up by one row.
  __device__ uint4 round(const uint4& s, const Columns& key) const {
    return {column(s.x, s.y, s.z, s.w, key[0]), column(s.y, s.z, s.w, s.x, key[1]),
            column(s.z, s.w, s.x, s.y, key[2]), column(s.w, s.x, s.y, s.z, key[3])};
  }

  __device__ uint4 last_round(const uint4& s, const Columns& key) const {
    return uint4{last_column(s.x, s.y, s.z, s.w), last_column(s.y, s.z, s.w, s.x),
                 last_column(s.z, s.w, s.x, s.y), last_column(s.w, s.x, s.y, s.z)} ^
           as_block(key);
  }

 private:
  __device__ static uint4* copies() {
    extern __shared__ uint4 tables[];
    return tables;
  }

  /// Rows 0 and 1 use the first table, and rows 2 and 3 the second.
  __device__ unsigned at(unsigned column, unsigned index) const {
    const unsigned offset = __byte_perm(column, own_bank_, 0x5504 + (index << 4));
    const char* table =
        reinterpret_cast<const char*>(copies()) + index / 2 * sizeof(unsigned) * kBanks;
    return *reinterpret_cast<const unsigned*>(table + offset);
  }

  __device__ unsigned column(unsigned a, unsigned b, unsigned c, unsigned d, unsigned key) const {
    return at(a, 0) ^ at(c, 2) ^ rotate_down(at(b, 1) ^ at(d, 3) ^ key, 1);
  }

  /// The plain S-box value is in row 1 of the first table, and in row 3 of the second.
  __device__ unsigned last_column(unsigned a, unsigned b, unsigned c, unsigned d) const {
    return __byte_perm(__byte_perm(at(a, 0), at(b, 1), 0x0051),
                       __byte_perm(at(c, 2), at(d, 3), 0x0073), 0x5410);
  }

  unsigned own_bank_;  ///< In bytes.
};

/// Unrolled, so that every key is an operand in the constant bank. The last key is in the last
/// slot, however many rounds there are.
__device__ uint4 encrypt(const uint4& input, const TwoTables& tables,
                         const FusedArguments& arguments) {
  constexpr unsigned kFewestRounds = 10;
  uint4 s = input ^ as_block(arguments.keys[0]);
#pragma unroll
  for (unsigned round = 1; round < kFewestRounds; ++round) {
    s = tables.round(s, arguments.keys[round]);
  }
#pragma unroll
  for (unsigned round = kFewestRounds; round < kMaxRounds; round += 2) {
    if (round < arguments.rounds) {
      s = tables.round(tables.round(s, arguments.keys[round]), arguments.keys[round + 1]);
    }
  }
  return tables.last_round(s, arguments.keys[kMaxRounds]);
}

template <class Tables>
__device__ void encrypt_text(const FusedArguments& arguments) {
  const Tables tables(arguments.table);
  uint4* text = blocks_at(arguments.text.address);
  for (unsigned i = thread_index(); i < arguments.text.blocks; i += gridDim.x * kFusedThreads) {
    uint4 input = text[i];
    uint4 added{};
    if (arguments.counter_mode != 0) {
      added = input;
      input = counter_block(arguments.counter, i);
    }
    text[i] = encrypt(input, tables, arguments) ^ added;
  }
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
  transform_block(arguments.state, [](uint4 s) { return sub_bytes(s, sbox); });
}

extern "C" __global__ void aes_shift_rows(const Chunk state) {
  transform_block(state, [](uint4 s) { return shift_rows(s); });
}

extern "C" __global__ void aes_mix_columns(const Chunk state) {
  transform_block(state, [](uint4 s) { return mix_columns(s); });
}

extern "C" __global__ void aes_add_round_key(const AddRoundKeyArguments arguments) {
  const unsigned index = thread_index();
  if (index >= arguments.state.blocks) {
    return;
  }
  uint4* state = blocks_at(arguments.state.address);
  uint4 block =
      arguments.from_counter != 0 ? counter_block(arguments.counter, index) : state[index];
  if (arguments.text != 0) {
    block = block ^ blocks_at(arguments.text)[index];
  }
  state[index] = block ^ as_block(arguments.key);
}

extern "C" __global__ void __launch_bounds__(kFusedThreads)
    aes_fused(const __grid_constant__ FusedArguments arguments) {
  encrypt_text<RoundTable>(arguments);
}

extern "C" __global__ void __launch_bounds__(kFusedThreads)
    aes_fused_two_tables(const __grid_constant__ FusedArguments arguments) {
  encrypt_text<TwoTables>(arguments);
}

}  // namespace weft::aes
