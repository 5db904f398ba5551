// Streaming, strided and random access. A size is the main array's, in MiB.
#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

__global__ void saxpy(const float* x, const float* y, float* out) {
  out[thread_number()] = 2 * x[thread_number()] + y[thread_number()];
}

__global__ void triad(const float4* x, const float4* y, float4* out, unsigned count) {
  for (unsigned i = thread_number(); i < count; i += thread_count()) {
    const float4 a = x[i];
    const float4 b = y[i];
    out[i] = {a.x + 3 * b.x, a.y + 3 * b.y, a.z + 3 * b.z, a.w + 3 * b.w};
  }
}

__global__ void add_up(const Word* words, Word* sums, unsigned count) {
  Word sum = 0;
  for (unsigned i = thread_number(); i < count; i += thread_count()) {
    sum += words[i];
  }
  for (unsigned distance = 16; distance != 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
  }
  if (threadIdx.x % 32 == 0) {
    sums[thread_number() / 32] = sum;
  }
}

__global__ void plain_transpose(const Word* in, Word* out, unsigned rows) {
  out[thread_number() % 1024 * rows + thread_number() / 1024] = in[thread_number()];
}

__global__ void tiled_transpose(const Word* in, Word* out, unsigned rows) {
  __shared__ Word tile[32][33];
  for (unsigned row = threadIdx.y; row < 32; row += 8) {
    tile[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * 1024 + blockIdx.x * 32 + threadIdx.x];
  }
  __syncthreads();
  for (unsigned row = threadIdx.y; row < 32; row += 8) {
    out[(blockIdx.x * 32 + row) * rows + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][row];
  }
}

__global__ void smooth(const float* in, float* out) {
  const float* at = in + 1024 + thread_number();
  out[thread_number()] = 0.25F * (at[-1024] + at[-1] + at[1] + at[1024]);
}

struct Particle {
  float place[3];
  float speed[3];
  float moved[3];
  float rest[7];
};

__global__ void move_particles(Particle* particles) {
  Particle& own = particles[thread_number()];
  for (unsigned axis = 0; axis < 3; ++axis) {
    own.moved[axis] = own.place[axis] + 0.5F * own.speed[axis];
  }
}

__global__ void gather(const Word* places, const Word* table, Word* out, Word mask) {
  out[thread_number()] = table[places[thread_number()] & mask];
}

/// An odd factor makes it a permutation.
__global__ void scatter(const Word* in, Word* out, Word mask) {
  out[thread_number() * 0x9e3779b1 & mask] = in[thread_number()];
}

__global__ void search(const Word* sorted, Word* places, unsigned count) {
  const Word wanted = scramble(thread_number()) % (3 * count);
  unsigned low = 0;
  for (unsigned step = count / 2; step != 0; step /= 2) {
    low += sorted[low + step] <= wanted ? step : 0;
  }
  places[thread_number()] = low;
}

__global__ void sparse_product(const Word* starts, const Word* columns, const float* values,
                               const float* x, float* y) {
  float sum = 0;
  for (Word i = starts[thread_number()]; i < starts[thread_number() + 1]; ++i) {
    sum += values[i] * x[columns[i] % thread_count()];
  }
  y[thread_number()] = sum;
}

__global__ void walk_lists(const Word* next, Word* ends, Word mask) {
  Word at = thread_number();
  for (unsigned i = 0; i < 48; ++i) {
    at = next[at & mask];
  }
  ends[thread_number()] = at;
}

/// `run` gets the number of words, and returns the output, which starts with at least 4096.
template <class Run>
void add_sized(const char* name, const std::vector<unsigned>& sizes, Run run) {
  add_cases(name, sizes, [=](Bench& bench, unsigned size) {
    bench.check(reinterpret_cast<const Word*>(run(bench, static_cast<unsigned>(size * kMi / 4))),
                4096);
  });
}

void add_regular() {
  add_sized("learn/saxpy", {2, 10, 32}, [](Bench& bench, unsigned count) {
    const auto* x = bench.random_floats<float>(2 * count);
    auto* out = bench.device<float>(count);
    bench.time([=] { saxpy<<<blocks_for(count), 256>>>(x, x + count, out); });
    return out;
  });
  add_sized("report/triad", {5, 14, 48}, [](Bench& bench, unsigned count) {
    const auto* x = reinterpret_cast<float4*>(bench.random_floats<float>(2 * count));
    auto* out = bench.device<float4>(count / 4);
    bench.time([=] { triad<<<kSms * 4, 256>>>(x, x + count / 4, out, count / 4); });
    return out;
  });
  add_sized("report/add-up", {12, 36, 96}, [](Bench& bench, unsigned count) {
    const Word* words = bench.random_words(count);
    Word* sums = bench.device<Word>(8192);
    bench.time([=] { add_up<<<1024, 256>>>(words, sums, count); });
    return sums;
  });
  add_sized("learn/plain-transpose", {2, 8}, [](Bench& bench, unsigned count) {
    const Word* in = bench.random_words(count);
    Word* out = bench.device<Word>(count);
    bench.time([=] { plain_transpose<<<blocks_for(count), 256>>>(in, out, count / 1024); });
    return out;
  });
  add_sized("report/tiled-transpose", {6, 40}, [](Bench& bench, unsigned count) {
    const Word* in = bench.random_words(count);
    Word* out = bench.device<Word>(count);
    bench.time([=] {
      tiled_transpose<<<dim3(32, count / 1024 / 32), dim3(32, 8)>>>(in, out, count / 1024);
    });
    return out;
  });
  add_sized("learn/smooth", {8, 20}, [](Bench& bench, unsigned count) {
    const auto* in = bench.random_floats<float>(count + 2048);
    auto* out = bench.device<float>(count);
    bench.time([=] { smooth<<<blocks_for(count), 256>>>(in, out); });
    return out;
  });
  add_sized("report/move-particles", {8, 64}, [](Bench& bench, unsigned count) {
    auto* particles = reinterpret_cast<Particle*>(bench.random_floats<float>(count));
    bench.time([=] { move_particles<<<blocks_for(count / 16), 256>>>(particles); });
    return particles;
  });
}

void add_irregular() {
  add_sized("learn/gather", {4, 128}, [](Bench& bench, unsigned count) {
    const Word* table = bench.random_words(count);
    Word* out = bench.device<Word>(kMi);
    bench.time([=] { gather<<<blocks_for(kMi), 256>>>(table, table, out, count - 1); });
    return out;
  });
  add_sized("report/scatter", {4, 128}, [](Bench& bench, unsigned count) {
    const Word* in = bench.random_words(kMi);
    Word* out = bench.random_words(count);
    bench.time([=] { scatter<<<blocks_for(kMi), 256>>>(in, out, count - 1); });
    return out;
  });
  add_sized("learn/search", {1, 64}, [](Bench& bench, unsigned count) {
    const Word* sorted = bench.filled(count, [](Word i) { return 3 * i; });
    Word* places = bench.device<Word>(64 * kKi);
    bench.time([=] { search<<<256, 256>>>(sorted, places, count); });
    return places;
  });
  add_sized("report/sparse-product", {1, 4}, [](Bench& bench, unsigned count) {
    const unsigned rows = count / 16;
    const Word* starts = bench.filled(rows + 1, [](Word i) { return 16 * i + scramble(i) % 16; });
    const Word* columns = bench.random_words(count + 16);
    const auto* values = bench.random_floats<float>(count + 16);
    const auto* x = bench.random_floats<float>(rows);
    auto* y = bench.device<float>(rows);
    bench.time([=] { sparse_product<<<blocks_for(rows), 256>>>(starts, columns, values, x, y); });
    return y;
  });
  add_sized("report/walk-lists", {2, 64}, [](Bench& bench, unsigned count) {
    const Word* next = bench.random_words(count);
    Word* ends = bench.device<Word>(4096);
    bench.time([=] { walk_lists<<<128, 32>>>(next, ends, count - 1); });
    return ends;
  });
}

const bool added = (add_regular(), add_irregular(), true);

}  // namespace
}  // namespace weft::accuracy
