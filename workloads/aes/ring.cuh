// Passing chunks from one persistent kernel to the next, without coherence and without the host.
#pragma once

#include "workloads/aes/relay_arguments.h"
#include "workloads/aes/steps.cuh"

namespace weft::aes {

/// A block's hold on the ring that it reads and the ring that it writes.
///
/// Block b of each kernel has the same slice of every chunk, so it only ever waits for block b of
/// its neighbours. One thread minds each ring; they are in different warps, so that their waits
/// and their fences overlap.
class Rings {
 public:
  enum Sides : unsigned { kIn = 1, kOut = 2, kBoth = kIn | kOut };

  __device__ explicit Rings(const RelayArguments& arguments)
      : arguments_(arguments),
        side_(threadIdx.x == 0    ? kIn
              : threadIdx.x == 32 ? kOut
                                  : 0),
        count_(arguments.first_count),
        seen_(arguments.first_count) {}

  /// Waits for a chunk, for a free slot or for both. Then it calls `work(index, from, to)` for each
  /// of this thread's blocks of the chunk, with its places in the two slots, and hands them on.
  template <class Work>
  __device__ void pass(unsigned sides, unsigned chunk, Work work) {
    if ((side_ & sides) != 0) {
      ++count_;
      await(side_ == kIn ? count_ : max(count_, arguments_.slots) - arguments_.slots);
    }
    __syncthreads();
    const uint4* from = slot(arguments_.in, in_slot_, (sides & kIn) != 0);
    uint4* to = slot(arguments_.out, out_slot_, (sides & kOut) != 0);
    const unsigned blocks =
        chunk + 1 == arguments_.chunks ? arguments_.last_chunk_blocks : arguments_.chunk_blocks;
#pragma unroll 1
    for (unsigned i = thread_index(); i < blocks; i += gridDim.x * kRelayThreads) {
      work(std::uint64_t{chunk} * arguments_.chunk_blocks + i, from[i], to[i]);
    }
    __syncthreads();
    if ((side_ & sides) != 0) {
      publish();
    }
  }

 private:
  __device__ static unsigned own_line() { return blockIdx.x * kCountPitch; }

  __device__ uint4* slot(const RingEnd& end, unsigned& index, bool is_used) const {
    uint4* blocks = blocks_at(end.slots) + std::uint64_t{index} * arguments_.chunk_blocks;
    if (is_used) {
      index = index + 1 == arguments_.slots ? 0 : index + 1;
    }
    return blocks;
  }

  /// The acquire drops the SM's L1, which may still hold what the slot had a turn ago.
  __device__ void await(unsigned wanted) {
    const std::uint64_t count =
        own_line() + (side_ == kIn ? arguments_.in.other_count : arguments_.out.other_count);
    while (seen_ < wanted) {
      if (arguments_.waits != 0) {
        asm volatile("atom.acquire.sys.global.max.u32 %0, [%1], %2;"
                     : "=r"(seen_)
                     : "l"(count), "r"(wanted)
                     : "memory");
      } else if (arguments_.acquires != 0) {
        asm volatile("ld.acquire.sys.global.u32 %0, [%1];" : "=r"(seen_) : "l"(count) : "memory");
      } else {
        asm volatile("ld.relaxed.sys.global.u32 %0, [%1];" : "=r"(seen_) : "l"(count) : "memory");
      }
      if (seen_ < wanted && arguments_.sleep_nanoseconds != 0) {
        __nanosleep(arguments_.sleep_nanoseconds);
      }
    }
  }

  /// The release holds the count back until the whole block's stores have arrived.
  __device__ void publish() const {
    const std::uint64_t count =
        own_line() + (side_ == kIn ? arguments_.in.own_count : arguments_.out.own_count);
    if (arguments_.releases != 0) {
      asm volatile("st.release.sys.global.u32 [%0], %1;" : : "l"(count), "r"(count_) : "memory");
    } else {
      asm volatile("st.relaxed.sys.global.u32 [%0], %1;" : : "l"(count), "r"(count_) : "memory");
    }
  }

  const RelayArguments& arguments_;
  unsigned side_;  ///< The ring that this thread minds, if any.
  unsigned count_;
  unsigned seen_;  ///< The other end's count, when last read.
  unsigned in_slot_ = 0;
  unsigned out_slot_ = 0;
};

}  // namespace weft::aes
