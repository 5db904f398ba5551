// Instructions that join the lanes of a warp.
#pragma once

#include "tools/lab/silicon/probes/probe.cuh"

#define SHUFFLE(mode, lane, bounds)                                                              \
  SHOW("{.reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1; @p not.b32 %0, %0;}", own.x, \
       lane, bounds)

PROBE(shuffles) {
  const uint4 own = enter(in, out);
  if (thread_in_block() >= 64) {
    return;  // What a missing lane holds is undefined.
  }
  SHUFFLE("idx", own.y, own.z)
  SHUFFLE("up", own.y, own.z)
  SHUFFLE("down", own.y, own.z)
  SHUFFLE("bfly", own.y, own.z)
  *out++ = __shfl_sync(~0U, own.x, 5);
  *out++ = __shfl_sync(~0U, own.x, static_cast<int>(own.y), 8);
  *out++ = __shfl_up_sync(~0U, own.x, 3, 16);
  *out++ = __shfl_down_sync(~0U, own.x, 2, 4);
  *out++ = __shfl_xor_sync(~0U, own.x, 9, 8);
}

PROBE(votes) {
  const uint4 own = enter(in, out);
  *out++ = __ballot_sync(~0U, own.x % 2);
  *out++ = __all_sync(~0U, own.y % 32) + 2 * __any_sync(~0U, own.z / 0xf800'0000) +
           4 * __uni_sync(~0U, own.w % 32) + 8 * __uni_sync(~0U, own.w / 0xf800'0000);
  *out++ = __match_any_sync(~0U, own.x % 8);
  *out++ = __match_any_sync(~0U, pair_of(own.y % 3, own.z % 3));
  int same = 0;
  *out++ = __match_all_sync(~0U, own.w / 0xf800'0000, &same);
  *out++ = same;
  *out++ = __match_all_sync(~0U, pair_of(own.x / 0xf800'0000, 7), &same);
  *out++ = __reduce_add_sync(~0U, own.x);
  *out++ = __reduce_add_sync(~0U, static_cast<int>(own.y));
  *out++ = __reduce_min_sync(~0U, own.x);
  *out++ = __reduce_max_sync(~0U, own.x);
  *out++ = __reduce_min_sync(~0U, static_cast<int>(own.x));
  *out++ = __reduce_max_sync(~0U, static_cast<int>(own.x));
  *out++ = __reduce_and_sync(~0U, own.x | own.y | own.z | own.w);
  *out++ = __reduce_or_sync(~0U, own.x & own.y & own.z & own.w);
  *out++ = __reduce_xor_sync(~0U, own.x);
}

// Groups of lanes with masks of their own, and lanes that meet from both sides of a branch.
PROBE(collectives) {
  __shared__ volatile uint32_t slots[kProbeBlockThreads];
  const uint4 own = enter(in, out);
  const unsigned thread = thread_in_block();
  const uint32_t tile = 0xffU << (thread & 24);
  const uint32_t peers = __match_any_sync(~0U, own.x % 3);
  out[0] = __reduce_add_sync(peers, own.y);
  out[1] = __ballot_sync(peers, own.z % 2);
  out[2] = __shfl_xor_sync(tile, own.y, 5);
  slots[thread] = own.w;
  __syncwarp(tile);
  out[15] = slots[thread ^ 7];
  __syncwarp(tile);
  if (own.w % 2 == 0) {
    out[3] = __shfl_xor_sync(~0U, in[own.y % 64], 1);
    out[4] = __reduce_max_sync(tile, own.z);
    slots[thread] = own.y;
    __syncwarp();
    out[5] = slots[thread ^ 3];
  } else {
    out[6] = __shfl_xor_sync(~0U, own.z, 2);
    out[7] = __reduce_max_sync(tile, in[own.x % 64]);
    slots[thread] = own.z;
    __syncwarp();
    out[8] = slots[thread ^ 5] + 1;
  }
  // A mask may name lanes that exit instead.
#pragma unroll 1
  for (unsigned round = 0; round < own.x % 4; ++round) {
    out[9 + round] = __ballot_sync(~0U, (own.y >> round) % 2);
  }
}
