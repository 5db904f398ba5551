// How a block hands data to other GPUs, without coherence and without the host.
#pragma once

#include "workloads/suite/collective/arguments.h"

namespace weft::suite::collective {

/// The address of four values. Kernels choose between these, since nvcc 12.4 and 13.0 never finish
/// compiling a choice between the values themselves.
enum class Quad : std::uint64_t {};

__device__ inline float4& at(Quad quad) {
  return *static_cast<float4*>(__cvta_global_to_generic(static_cast<std::uint64_t>(quad)));
}

/// Block b of every rank has the same stretch of each piece, so it only ever waits for the others'
/// block b. Data is always pushed: a store across a link is posted, but a load would wait.
///
/// An `index` counts values from the start of the block's stretch.
class Post {
 public:
  __device__ explicit Post(const Arguments& job)
      : job_(job), first_(blockIdx.x * job.stretch), count_(min(job.stretch, job.piece - first_)) {}

  /// Calls `visit(index)` for this thread's share of the stretch.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
#pragma unroll 1
    for (unsigned index = threadIdx.x * kQuad; index < count_; index += kThreads * kQuad) {
      visit(index);
    }
  }

  /// The same with `visit(piece, index)` for several pieces, so that short ones move side by side.
  template <class Visit>
  __device__ void for_each_of(unsigned pieces, Visit visit) const {
#pragma unroll 1
    for (unsigned all = threadIdx.x * kQuad; all < pieces * count_; all += kThreads * kQuad) {
      visit(all / count_, all % count_);
    }
  }

  [[nodiscard]] __device__ Quad input(unsigned piece, unsigned index) const {
    return Quad{job_.input.from(offset_of(piece, index)).origin};
  }
  [[nodiscard]] __device__ Quad output(unsigned piece, unsigned index) const {
    return Quad{job_.output.from(offset_of(piece, index)).origin};
  }
  [[nodiscard]] __device__ Quad inbox(unsigned rank, unsigned place, unsigned index) const {
    return Quad{job_.inboxes[rank].from(job_.first_place + offset_of(place, index)).origin};
  }

  /// For one thread, after a barrier: tells a rank that all that the block has stored is there.
  __device__ void raise(unsigned rank, unsigned flag) const {
    asm volatile("st.release.sys.global.u32 [%0], %1;" ::"l"(address_of(rank, flag)), "r"(job_.turn)
                 : "memory");
  }

  /// For one thread, before a barrier. The sender may be a turn ahead by now.
  __device__ void await(unsigned flag) const {
    unsigned seen = 0;
    while (seen < job_.turn) {
      asm volatile("ld.acquire.sys.global.u32 %0, [%1];"
                   : "=r"(seen)
                   : "l"(address_of(job_.rank, flag))
                   : "memory");
    }
  }

 private:
  [[nodiscard]] __device__ unsigned offset_of(unsigned piece, unsigned index) const {
    return piece * job_.piece + first_ + index;
  }
  [[nodiscard]] __device__ std::uint64_t address_of(unsigned rank, unsigned flag) const {
    return job_.inboxes[rank].from((blockIdx.x * flags_for(job_.ranks) + flag) * kLine).origin;
  }

  const Arguments& job_;
  unsigned first_;
  unsigned count_;
};

}  // namespace weft::suite::collective
