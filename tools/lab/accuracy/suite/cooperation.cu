// Shared memory, barriers, atomics and locks. A size is a number of blocks.
#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

__global__ void bitonic_sort(const Word* in, Word* out) {
  __shared__ Word keys[512];
  keys[threadIdx.x] = in[2 * thread_number()];
  keys[threadIdx.x + 256] = in[2 * thread_number() + 1];
  for (unsigned size = 2; size <= 512; size *= 2) {
    for (unsigned stride = size / 2; stride != 0; stride /= 2) {
      __syncthreads();
      const unsigned low = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
      const Word a = keys[low];
      const Word b = keys[low + stride];
      if ((a > b) == ((low & size) == 0)) {
        keys[low] = b;
        keys[low + stride] = a;
      }
    }
  }
  __syncthreads();
  out[thread_number()] = keys[threadIdx.x];
}

/// Blelloch's, without padding, so its strides conflict.
__global__ void prefix_sum(const Word* in, Word* out) {
  __shared__ Word sums[512];
  sums[threadIdx.x] = in[blockIdx.x * 512 + threadIdx.x];
  sums[threadIdx.x + 256] = in[blockIdx.x * 512 + 256 + threadIdx.x];
  for (unsigned stride = 1; stride < 512; stride *= 2) {
    __syncthreads();
    if (const unsigned i = (2 * threadIdx.x + 2) * stride - 1; i < 512) {
      sums[i] += sums[i - stride];
    }
  }
  for (unsigned stride = 128; stride != 0; stride /= 2) {
    __syncthreads();
    if (const unsigned i = (2 * threadIdx.x + 3) * stride - 1; i < 512) {
      sums[i] += sums[i - stride];
    }
  }
  __syncthreads();
  out[thread_number()] = sums[2 * threadIdx.x];
}

/// Each thread walks a row of a tile without padding, so all lanes meet in one bank.
__global__ void row_sums(const Word* in, Word* out) {
  __shared__ Word tile[256][32];
  for (unsigned i = 0; i < 32; ++i) {
    tile[i * 8 + threadIdx.x / 32][threadIdx.x % 32] =
        in[(i % 16) * thread_count() + thread_number()];
  }
  __syncthreads();
  Word sum = 0;
#pragma unroll 1
  for (unsigned i = 0; i < 32; ++i) {
    sum = sum * 3 + tile[threadIdx.x][i];
  }
  out[thread_number()] = sum;
}

__global__ void shared_histogram(const Word* in, Word* out) {
  __shared__ Word bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = 0; i < 16; ++i) {
    const Word word = in[i * thread_count() + thread_number()];
    for (unsigned byte = 0; byte < 4; ++byte) {
      atomicAdd(&bins[word >> 8 * byte & 0xff], 1);
    }
  }
  __syncthreads();
  atomicAdd(out + threadIdx.x, bins[threadIdx.x]);
}

__global__ void global_histogram(const Word* in, Word* out) {
  for (unsigned i = 0; i < 4; ++i) {
    atomicAdd(out + in[i * thread_count() + thread_number()] % 4096, 1);
  }
}

/// Open addressing. Which slot a key gets depends on timing, so the table is not checked.
__global__ void hash_insert(const Word* keys, Word* out) {
  Word* table = out + thread_count();
  const Word key = keys[thread_number()] | 1;
  Word slot = key / 2;
  while (atomicCAS(table + slot % (2 * thread_count()), 0, key) != 0) {
    ++slot;
  }
}

__global__ void locked_counter(const Word* /*unused*/, Word* out) {
  if (threadIdx.x == 0) {
    while (atomicCAS(out + 64, 0, 1) != 0) {
    }
    __threadfence();
    *static_cast<volatile Word*>(out) += blockIdx.x;
    __threadfence();
    atomicExch(out + 64, 0);
  }
}

__global__ void meet_in_rounds(const Word* in, Word* out) {
  Word value = in[thread_number()];
  for (unsigned round = 1; round <= 12; ++round) {
    out[(2 + round % 2) * thread_count() + thread_number()] = value;
    __syncthreads();
    if (Word* arrivals = out + thread_count(); threadIdx.x == 0) {
      __threadfence();
      atomicAdd(arrivals, 1);
      while (*static_cast<volatile Word*>(arrivals) < round * gridDim.x) {
      }
      __threadfence();
    }
    __syncthreads();
    value +=
        __ldcg(out + (2 + round % 2) * thread_count() + (thread_number() + 256) % thread_count());
  }
  out[thread_number()] = value;
}

/// Each thread has 16 random words, and 4 that are zeroed, of which the first is checked.
void add_kernel(const char* name, const std::vector<unsigned>& sizes,
                void (*kernel)(const Word*, Word*)) {
  add_cases(name, sizes, [=](Bench& bench, unsigned blocks) {
    const std::size_t threads = std::size_t{blocks} * 256;
    const Word* in = bench.random_words(16 * threads);
    Word* out = bench.device<Word>(4 * threads);
    bench.time([=] { kernel<<<blocks, 256>>>(in, out); },
               [=] { cudaMemsetAsync(out, 0, 4 * threads * sizeof(Word)); });
    bench.check(out, threads);
  });
}

void add_all() {
  add_kernel("learn/bitonic-sort", {16, 528}, bitonic_sort);
  add_kernel("report/prefix-sum", {32, 2000}, prefix_sum);
  add_kernel("report/row-sums", {8, 600}, row_sums);
  add_kernel("learn/shared-histogram", {16, 792}, shared_histogram);
  add_kernel("report/global-histogram", {32, 512}, global_histogram);
  add_kernel("report/spin/hash-insert", {64, 1024}, hash_insert);
  add_kernel("learn/spin/locked-counter", {8, 64}, locked_counter);
  add_kernel("report/spin/meet-in-rounds", {8, 132}, meet_in_rounds);
}

const bool added = (add_all(), true);

}  // namespace
}  // namespace weft::accuracy
