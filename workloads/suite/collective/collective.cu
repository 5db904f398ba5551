// Each kernel is one rank's whole part of a collective.
#include "workloads/suite/collective/post.cuh"

namespace weft::suite::collective {
namespace {

__device__ void add(float4& sum, Quad term) {
  const float4 value = at(term);
  sum.x += value.x;
  sum.y += value.y;
  sum.z += value.z;
  sum.w += value.w;
}

/// For a distance of at most all ranks.
__device__ unsigned rank_after(const Arguments& job, unsigned distance) {
  return job.rank + distance - (job.rank + distance >= job.ranks ? job.ranks : 0);
}

__device__ unsigned rank_before(const Arguments& job, unsigned distance) {
  return rank_after(job, job.ranks - distance);
}

/// Ends a step around the ring. Two warps do it, so that the fence and the wait overlap.
__device__ void pass_on(const Arguments& job, const Post& post, unsigned step) {
  __syncthreads();
  if (threadIdx.x == 0) {
    post.raise(rank_after(job, 1), step);
  } else if (threadIdx.x == kWarp) {
    post.await(step);
  }
  __syncthreads();
}

/// Returns once all ranks have sent. Each has a flag, from `first` on.
__device__ void meet_all(const Arguments& job, const Post& post, unsigned first) {
  const unsigned other = threadIdx.x % kMostRanks;
  __syncthreads();
  if (other < job.ranks && other != job.rank) {
    if (threadIdx.x < kMostRanks) {
      post.raise(other, first + job.rank);
    } else if (threadIdx.x < 2 * kMostRanks) {
      post.await(first + other);
    }
  }
  __syncthreads();
}

}  // namespace

extern "C" {

/// A piece goes round once to be added up, ends at its owner, and goes round again to be kept by
/// all. Reduce-scatter is the first lap, and all-gather the second.
__global__ void __launch_bounds__(kThreads) collective_ring(const __grid_constant__ Arguments job) {
  const Post post(job);
  const unsigned middle = job.ranks - 1;
  const unsigned first = job.operation == Operation::AllGather ? middle : 0;
  const unsigned last = job.operation == Operation::ReduceScatter ? middle : 2 * middle;
#pragma unroll 1
  for (unsigned step = first; step <= last; ++step) {
    const unsigned piece = rank_before(job, step < middle ? step + 1 : step - middle);
    post.for_each([&](unsigned index) {
      float4 value = at(step == first ? post.input(piece, index)
                                      : post.inbox(job.rank, step - first - 1, index));
      if (step != first && step <= middle) {
        add(value, post.input(piece, index));
      }
      if (step != last) {
        at(post.inbox(rank_after(job, 1), step - first, index)) = value;
      }
      if (step >= middle) {
        at(post.output(piece, index)) = value;
      }
    });
    if (step != last) {
      pass_on(job, post, step);
    }
  }
}

/// In each step a rank keeps the first of the pieces that it has got, and passes on the rest.
__global__ void __launch_bounds__(kThreads)
    collective_ring_exchange(const __grid_constant__ Arguments job) {
  const Post post(job);
  unsigned got = 0;  // The places at which those pieces begin, here and at the next rank.
  unsigned sent = 0;
#pragma unroll 1
  for (unsigned step = 0; step < job.ranks; ++step) {
    const unsigned pieces = job.ranks - step;
    post.for_each_of(pieces, [&](unsigned piece, unsigned index) {
      const Quad from = step == 0 ? post.input(rank_after(job, piece), index)
                                  : post.inbox(job.rank, got + piece, index);
      const Quad to = piece == 0 ? post.output(rank_before(job, step), index)
                                 : post.inbox(rank_after(job, 1), sent + piece - 1, index);
      at(to) = at(from);
    });
    got = sent;
    sent += pieces - 1;
    if (pieces != 1) {
      pass_on(job, post, step);
    }
  }
}

/// Every rank sends each piece straight to its owner, who adds them up and sends the sum to all.
__global__ void __launch_bounds__(kThreads)
    collective_direct(const __grid_constant__ Arguments job) {
  const Post post(job);
  const bool scatters = job.operation != Operation::AllGather;
  const bool gathers = job.operation == Operation::AllReduce || !scatters;
  // Blocks begin with different ranks, so that all links are in use at once.
  const unsigned others = job.ranks - 1;
  const auto other = [&](unsigned nth) { return rank_after(job, 1 + (nth + blockIdx.x) % others); };
  const auto keep_others = [&](unsigned first_place) {
    post.for_each_of(others, [&](unsigned nth, unsigned index) {
      at(post.output(other(nth), index)) =
          at(post.inbox(job.rank, first_place + other(nth), index));
    });
  };
  if (scatters) {
    post.for_each_of(others, [&](unsigned nth, unsigned index) {
      at(post.inbox(other(nth), job.rank, index)) = at(post.input(other(nth), index));
    });
    meet_all(job, post, 0);
  }
  const unsigned terms = scatters && job.operation != Operation::AllToAll ? job.ranks : 1;
  const unsigned second = scatters ? job.ranks : 0;
  post.for_each([&](unsigned index) {
    float4 sum = at(post.input(job.rank, index));
#pragma unroll 4
    for (unsigned distance = 1; distance < terms; ++distance) {
      add(sum, post.inbox(job.rank, rank_after(job, distance), index));
    }
    at(post.output(job.rank, index)) = sum;
#pragma unroll 1
    for (unsigned distance = 1; gathers && distance < job.ranks; ++distance) {
      at(post.inbox(rank_after(job, distance), second + job.rank, index)) = sum;
    }
  });
  if (gathers) {
    meet_all(job, post, second);
    keep_others(second);
  } else if (job.operation == Operation::AllToAll) {
    keep_others(0);
  }
}

}  // extern "C"

}  // namespace weft::suite::collective
