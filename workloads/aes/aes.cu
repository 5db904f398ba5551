// AES encryption, one block a thread: as four stage kernels, and as one fused kernel.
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
