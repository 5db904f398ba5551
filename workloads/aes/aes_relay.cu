// AES shared out by rounds, and the persistent kernels that hand chunks on through rings.
#include "workloads/aes/ring.cuh"

namespace weft::aes {
namespace {

/// Word by word, since nvcc 12.4 and 13.0 never finish compiling `?:` on whole blocks.
__device__ uint4 choose(bool first, const uint4& a, const uint4& b) {
  return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z, first ? a.w : b.w};
}

/// Zero, without touching the memory, unless the block is wanted.
__device__ uint4 load_if(bool wanted, const uint4& block) {
  uint4 value{};
  if (wanted) {
    asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "+r"(value.x), "+r"(value.y), "+r"(value.z), "+r"(value.w)
                 : "l"(&block)
                 : "memory");
  }
  return value;
}

/// Round 0 for a block of the text, which in CTR mode stands for its counter.
__device__ uint4 first_state(const CipherArguments& cipher, std::uint64_t index,
                             bool wanted = true) {
  const std::uint64_t low = cipher.counter.low + index;
  const uint4 counter = counter_block({cipher.counter.high + (low < index ? 1 : 0), low}, 0);
  const uint4 text = load_if(wanted && cipher.counter_mode == 0, blocks_at(cipher.text)[index]);
  return choose(cipher.counter_mode != 0, counter, text) ^ as_block(cipher.keys[0]);
}

/// Replaces a block of the text by its ciphertext.
__device__ void finish(const CipherArguments& cipher, std::uint64_t index, const uint4& state) {
  uint4& text = blocks_at(cipher.text)[index];
  text = state ^ load_if(cipher.counter_mode != 0, text);
}

/// This kernel's rounds for one block. The first kernel ignores `from`, and the last `to`.
__device__ void do_rounds(const CipherArguments& cipher, const RoundTable& table,
                          std::uint64_t index, const uint4& from, uint4& to) {
  const bool starts = cipher.own.first == 0;
  uint4 s = choose(starts, first_state(cipher, index, starts), load_if(!starts, from));
#pragma unroll 1
  for (unsigned round = max(cipher.own.first, 1U); round <= min(cipher.own.last, cipher.rounds - 1);
       ++round) {
    s = table.round(s) ^ as_block(cipher.keys[round]);
  }
  if (cipher.own.last == cipher.rounds) {
    finish(cipher, index, table.last_round(s) ^ as_block(cipher.keys[cipher.rounds]));
  } else {
    to = s;
  }
}

/// Calls `visit(chunk, round)` in the order in which chunks pass every stage: a group of them
/// circles until it is done, and then the next.
template <class Visit>
__device__ void for_each_passage(const RelayArguments& arguments, Visit visit) {
#pragma unroll 1
  for (unsigned first = 0; first < arguments.chunks; first += arguments.in_flight) {
#pragma unroll 1
    for (unsigned round = 1; round <= arguments.cipher.rounds; ++round) {
#pragma unroll 1
      for (unsigned chunk = first; chunk < min(first + arguments.in_flight, arguments.chunks);
           ++chunk) {
        visit(chunk, round);
      }
    }
  }
}

template <class Transform>
__device__ void relay_stage(const RelayArguments& arguments, Transform transform) {
  Rings rings(arguments);
  for_each_passage(arguments, [&](unsigned chunk, unsigned round) {
    rings.pass(Rings::kBoth, chunk, [&](std::uint64_t, const uint4& from, uint4& to) {
      to = transform(load_if(true, from), round);
    });
  });
}

}  // namespace

extern "C" {

/// Transforms a chunk in place.
__global__ void __launch_bounds__(kFusedThreads)
    aes_rounds(const Chunk state, const __grid_constant__ CipherArguments cipher) {
  const RoundTable table(cipher.table);
  for (unsigned i = thread_index(); i < state.blocks; i += gridDim.x * kFusedThreads) {
    uint4& block = blocks_at(state.address)[i];
    do_rounds(cipher, table, i, block, block);
  }
}

__global__ void __launch_bounds__(kRelayThreads)
    aes_relay_rounds(const __grid_constant__ RelayArguments arguments) {
  const CipherArguments& cipher = arguments.cipher;
  const RoundTable table(cipher.table);
  Rings rings(arguments);
  const unsigned sides = (cipher.own.first != 0 ? Rings::kIn : 0) |
                         (cipher.own.last != cipher.rounds ? Rings::kOut : 0);
#pragma unroll 1
  for (unsigned chunk = 0; chunk < arguments.chunks; ++chunk) {
    rings.pass(sides, chunk, [&](std::uint64_t index, const uint4& from, uint4& to) {
      do_rounds(cipher, table, index, from, to);
    });
  }
}

__global__ void __launch_bounds__(kRelayThreads)
    aes_relay_sub_bytes(const __grid_constant__ RelayArguments arguments) {
  __shared__ unsigned char sbox[kTableEntries];
  if (threadIdx.x < kTableEntries) {
    // Row 1 of the round table is the S-box.
    sbox[threadIdx.x] = static_cast<const unsigned char*>(
        __cvta_global_to_generic(arguments.cipher.table))[4 * threadIdx.x + 1];
  }
  relay_stage(arguments, [](const uint4& s, unsigned) { return sub_bytes(s, sbox); });
}

__global__ void __launch_bounds__(kRelayThreads)
    aes_relay_shift_rows(const __grid_constant__ RelayArguments arguments) {
  relay_stage(arguments, [](const uint4& s, unsigned) { return shift_rows(s); });
}

/// The last round has no MixColumns, but its chunks keep their place in the one cycle.
__global__ void __launch_bounds__(kRelayThreads)
    aes_relay_mix_columns(const __grid_constant__ RelayArguments arguments) {
  relay_stage(arguments, [&](const uint4& s, unsigned round) {
    return choose(round == arguments.cipher.rounds, s, mix_columns(s));
  });
}

/// Also lets chunks into the cycle: a group at first, and then one for each that it takes out.
__global__ void __launch_bounds__(kRelayThreads)
    aes_relay_add_round_key(const __grid_constant__ RelayArguments arguments) {
  const CipherArguments& cipher = arguments.cipher;
  Rings rings(arguments);
  const auto admit = [&](unsigned chunk) {
    rings.pass(Rings::kOut, chunk, [&](std::uint64_t index, const uint4&, uint4& to) {
      to = first_state(cipher, index);
    });
  };
#pragma unroll 1
  for (unsigned chunk = 0; chunk < min(arguments.in_flight, arguments.chunks); ++chunk) {
    admit(chunk);
  }
  for_each_passage(arguments, [&](unsigned chunk, unsigned round) {
    const bool leaves = round == cipher.rounds;
    rings.pass(leaves ? Rings::kIn : Rings::kBoth, chunk,
               [&](std::uint64_t index, const uint4& from, uint4& to) {
                 const uint4 state = load_if(true, from) ^ as_block(cipher.keys[round]);
                 if (leaves) {
                   finish(cipher, index, state);
                 } else {
                   to = state;
                 }
               });
    if (leaves && chunk + arguments.in_flight < arguments.chunks) {
      admit(chunk + arguments.in_flight);
    }
  });
}

}  // extern "C"

}  // namespace weft::aes
