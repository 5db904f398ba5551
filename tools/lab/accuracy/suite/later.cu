// Kernels that were written after the model, to try it on code that nobody had seen it time. Sizes
// are blocks of 256 threads.
#include <type_traits>

#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

using Wide = std::uint64_t;

/// Five by five, on tiles of 16 by 16 pixels in rows of 16 tiles.
__global__ void convolve(const float* in, float* out) {
  __shared__ float tile[20][20];
  const float* corner = in + blockIdx.x / 16 * 16 * 260 + blockIdx.x % 16 * 16;
  for (unsigned i = threadIdx.x; i < 400; i += 256) {
    tile[i / 20][i % 20] = corner[i / 20 * 260 + i % 20];
  }
  __syncthreads();
  float sum = 0;
  for (unsigned i = 0; i < 25; ++i) {
    sum += tile[threadIdx.x / 16 + i / 5][threadIdx.x % 16 + i % 5] * static_cast<float>(i % 7 + 1);
  }
  out[thread_number()] = sum;
}

/// A warp takes a row of 256 numbers.
__global__ void softmax(const float* in, float* out) {
  const unsigned first = thread_number() / 32 * 256 + threadIdx.x % 32;
  float row[8];
  float most = 0;
  for (unsigned i = 0; i < 8; ++i) {
    most = fmaxf(most, row[i] = in[first + 32 * i]);
  }
  for (unsigned distance = 16; distance != 0; distance /= 2) {
    most = fmaxf(most, __shfl_xor_sync(~0U, most, static_cast<int>(distance)));
  }
  float sum = 0;
  for (float& value : row) {
    sum += value = expf(value - most);
  }
  for (unsigned distance = 16; distance != 0; distance /= 2) {
    sum += __shfl_xor_sync(~0U, sum, static_cast<int>(distance));
  }
  for (unsigned i = 0; i < 8; ++i) {
    out[first + 32 * i] = row[i] / sum;
  }
}

/// Finds each point's nearest of 32 centres, and counts the centres' points.
__global__ void cluster(const float* in, Word* out) {
  const auto* points = reinterpret_cast<const float4*>(in);
  const float4 own = points[thread_number()];
  float least = 1e9F;
  Word nearest = 0;
  for (unsigned i = 0; i < 32; ++i) {
    const float4 centre = points[i];
    const float x = own.x - centre.x;
    const float y = own.y - centre.y;
    const float z = own.z - centre.z;
    if (const float distance = x * x + y * y + z * z; distance < least) {
      least = distance;
      nearest = i;
    }
  }
  out[thread_number()] = nearest;
  atomicAdd(out + thread_count() + nearest * 32, 1);
}

/// A step of a search in a random graph, whose nodes have up to seven edges.
__global__ void relax(const Word* in, Word* out) {
  const Word* edges = in + thread_number() * 8;
  Word least = ~0U;
  for (unsigned i = 1; i <= edges[0] % 8; ++i) {
    least = min(least, in[edges[i] % thread_count() * 8] + i);
  }
  out[thread_number()] = least;
}

/// Each block moves its odd words to the front of its share, in order.
__global__ void compact(const Word* in, Word* out) {
  __shared__ unsigned counts[8];
  const Word word = in[thread_number()];
  const unsigned odd = __ballot_sync(~0U, word % 2 != 0);
  counts[threadIdx.x / 32] = __popc(odd);
  __syncthreads();
  unsigned place = __popc(odd & ((1U << threadIdx.x % 32) - 1));
  unsigned total = 0;
  for (unsigned warp = 0; warp < 8; ++warp) {
    place += warp < threadIdx.x / 32 ? counts[warp] : 0;
    total += counts[warp];
  }
  out[blockIdx.x * 256 + (word % 2 == 1 ? place : total + threadIdx.x - place)] = word;
}

/// A block transforms 512 complex numbers.
__global__ void fourier(const float* in, float* out) {
  __shared__ float2 points[512];
  for (unsigned i = threadIdx.x; i < 512; i += 256) {
    points[__brev(i) >> 23] = reinterpret_cast<const float2*>(in)[blockIdx.x * 512 + i];
  }
  for (unsigned half = 1; half < 512; half *= 2) {
    __syncthreads();
    const unsigned step = threadIdx.x & (half - 1);
    float2* pair = points + 2 * threadIdx.x - step;
    float sine = 0;
    float cosine = 0;
    sincospif(-static_cast<float>(step) / static_cast<float>(half), &sine, &cosine);
    const float2 a = pair[0];
    const float2 b{pair[half].x * cosine - pair[half].y * sine,
                   pair[half].x * sine + pair[half].y * cosine};
    pair[0] = {a.x + b.x, a.y + b.y};
    pair[half] = {a.x - b.x, a.y - b.y};
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < 512; i += 256) {
    reinterpret_cast<float2*>(out)[blockIdx.x * 512 + i] = points[i];
  }
}

/// Each thread hashes 128 bytes of its own, with 64-bit multiplications.
__global__ void hash_records(const Word* in, Word* out) {
  const Wide* record = reinterpret_cast<const Wide*>(in) + thread_number() * 16;
  Wide hash = thread_number();
  for (unsigned i = 0; i < 16; ++i) {
    const Wide mixed = hash ^ record[i];
    hash = mixed * 0x9e37'79b9'7f4a'7c15 ^ __umul64hi(mixed, 0xbf58'476d'1ce4'e5b9);
  }
  out[thread_number()] = hash >> 16;
}

/// Seven points, in planes of 128 by 128 doubles.
__global__ void diffuse64(const double* in, double* out) {
  constexpr int kPlane = 128 * 128;
  const double* at = in + kPlane + thread_number();
  out[thread_number()] =
      0.4 * at[0] + 0.1 * (at[-1] + at[1] + at[-128] + at[128] + at[-kPlane] + at[kPlane]);
}

__global__ void to_grey(const Word* in, Word* out) {
  const auto* pixel = reinterpret_cast<const std::uint8_t*>(in) + 3 * thread_number();
  reinterpret_cast<std::uint8_t*>(out)[thread_number()] =
      (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8;
}

/// The edit distance of two strings of up to 16 letters, with a row in local memory.
__global__ void edit_distance(const Word* in, Word* out) {
  const Word a = in[thread_number()];
  const Word b = scramble(a);
  const unsigned length = 9 + b % 8;
  Word row[17];
  for (unsigned j = 0; j <= length; ++j) {
    row[j] = j;
  }
#pragma unroll 1
  for (unsigned i = 0; i < 16; ++i) {
    Word diagonal = row[0]++;
#pragma unroll 1
    for (unsigned j = 0; j < length; ++j) {
      const Word swapped = diagonal + ((a >> 2 * i ^ b >> 2 * j) % 4 != 0 ? 1 : 0);
      diagonal = row[j + 1];
      row[j + 1] = min(swapped, min(diagonal, row[j]) + 1);
    }
  }
  out[thread_number()] = row[length];
}

/// A matrix of 64 columns, stored one after the other, times a vector.
__global__ void apply_matrix(const float* in, float* out) {
  float sum = 0;
  for (unsigned column = 0; column < 64; ++column) {
    sum += in[column * thread_count() + thread_number()] * in[column];
  }
  out[thread_number()] = sum;
}

__global__ void throw_darts(const Word* in, Word* out) {
  Word state = in[thread_number()] | 1;
  const auto next = [&] {
    state ^= state << 13;
    state ^= state >> 17;
    return static_cast<float>(state ^= state << 5) * 0x1p-32F;
  };
  Word hits = 0;
  for (unsigned dart = 0; dart < 64; ++dart) {
    const float x = next();
    const float y = next();
    hits += sqrtf(x * x + y * y) < 1 ? 1 : 0;
  }
  out[thread_number()] = hits;
}

/// The kernel gets `items` random numbers for each thread and some more, and room for its results.
template <class In, class Out>
void add_later(const std::string& name, const std::vector<unsigned>& sizes, unsigned items,
               void (*kernel)(const In*, Out*)) {
  add_cases("later/" + name, sizes, [=](Bench& bench, unsigned blocks) {
    const std::size_t count = std::size_t{blocks} * 256 * items + 32 * kKi;
    const In* in = nullptr;
    if constexpr (std::is_same_v<In, Word>) {
      in = bench.random_words(count);
    } else {
      in = bench.random_floats<In>(count);
    }
    Out* out = bench.device<Out>(count);
    bench.time([=] { kernel<<<blocks, 256>>>(in, out); });
    bench.check(out, blocks * 64);
  });
}

void add_all() {
  add_later("convolve", {96, 4096}, 2, convolve);
  add_later("softmax", {64, 1500}, 8, softmax);
  add_later("cluster", {40, 800}, 4, cluster);
  add_later("relax", {100, 1200}, 8, relax);
  add_later("compact", {500, 6000}, 1, compact);
  add_later("fourier", {32, 700}, 4, fourier);
  add_later("hash-records", {50, 1000}, 32, hash_records);
  add_later("diffuse64", {1024, 16384}, 1, diffuse64);
  add_later("to-grey", {1000, 16000}, 1, to_grey);
  add_later("edit-distance", {16, 200}, 1, edit_distance);
  add_later("apply-matrix", {30, 1400}, 64, apply_matrix);
  add_later("throw-darts", {20, 264}, 1, throw_darts);
}

const bool added = (add_all(), true);

}  // namespace
}  // namespace weft::accuracy
