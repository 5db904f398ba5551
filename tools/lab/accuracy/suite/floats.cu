// Arithmetic in single and double precision. A size is a number of blocks, or a matrix's side.
#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

constexpr unsigned kTile = 16;

__constant__ float taps[64];

__global__ void tiled_product(const float* a, const float* b, float* c, unsigned side) {
  __shared__ float left[kTile][kTile];
  __shared__ float right[kTile][kTile];
  const unsigned row = blockIdx.y * kTile + threadIdx.y;
  const unsigned column = blockIdx.x * kTile + threadIdx.x;
  float sum = 0;
  for (unsigned start = 0; start < side; start += kTile) {
    left[threadIdx.y][threadIdx.x] = a[row * side + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * side + column];
    __syncthreads();
    for (unsigned k = 0; k < kTile; ++k) {
      sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    }
    __syncthreads();
  }
  c[row * side + column] = sum;
}

__global__ void plain_product64(const double* a, const double* b, double* c, unsigned side) {
  const unsigned row = blockIdx.y * kTile + threadIdx.y;
  const unsigned column = blockIdx.x * kTile + threadIdx.x;
  double sum = 0;
  for (unsigned k = 0; k < side; ++k) {
    sum += a[row * side + k] * b[k * side + column];
  }
  c[row * side + column] = sum;
}

__global__ void gravity(const float* places, float* pulls) {
  __shared__ float4 others[256];
  const auto* bodies = reinterpret_cast<const float4*>(places);
  const float4 own = bodies[thread_number()];
  others[threadIdx.x] = bodies[threadIdx.x];
  __syncthreads();
  float3 pull{};
#pragma unroll 8
  for (const float4 other : others) {
    const float3 to{other.x - own.x, other.y - own.y, other.z - own.z};
    const float inverse = rsqrtf(to.x * to.x + to.y * to.y + to.z * to.z + 0.01F);
    const float force = other.w * inverse * inverse * inverse;
    pull = {pull.x + to.x * force, pull.y + to.y * force, pull.z + to.z * force};
  }
  pulls[thread_number()] = pull.x + pull.y + pull.z;
}

__global__ void price_options(const float* terms, float* prices) {
  const float price = 20 + 60 * terms[thread_number()];
  const float strike = 20 + 60 * terms[thread_count() + thread_number()];
  const float years = 0.2F + terms[2 * thread_count() + thread_number()];
  const float spread = 0.3F * sqrtf(years);
  const float d = (logf(price / strike) + 0.065F * years) / spread;
  prices[thread_number()] =
      price * normcdff(d) - strike * expf(-0.02F * years) * normcdff(d - spread);
}

__global__ void mandelbrot(const float* /*unused*/, float* turns) {
  const float2 c{static_cast<float>(threadIdx.x) / 100 - 2,
                 static_cast<float>(blockIdx.x) / gridDim.x};
  float2 z{};
  unsigned turn = 0;
  for (; turn < 400 && z.x * z.x + z.y * z.y < 4; ++turn) {
    z = {z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y};
  }
  turns[thread_number()] = static_cast<float>(turn);
}

__global__ void filter(const float* signal, float* out) {
  float sum = 0;
  for (unsigned i = 0; i < 64; ++i) {
    sum += (taps[i] + 1) * signal[thread_number() + i];
  }
  out[thread_number()] = sum;
}

__global__ void integrate64(const double* starts, double* areas) {
  double area = 0;
  for (unsigned i = 0; i < 64; ++i) {
    const double x = starts[thread_number()] + i * 0.01;
    area += 4 / (1 + x * x);
  }
  areas[thread_number()] = area;
}

__global__ void kepler64(const double* anomalies, double* out) {
  const double mean = anomalies[thread_number()] * 3;
  double angle = mean;
  for (unsigned i = 0; i < 6; ++i) {
    angle -= (angle - 0.4 * sin(angle) - mean) / (1 - 0.4 * cos(angle));
  }
  out[thread_number()] = sqrt(angle + 1);
}

template <class Float>
void add_pointwise(const char* name, const std::vector<unsigned>& sizes,
                   void (*kernel)(const Float*, Float*)) {
  add_cases(name, sizes, [=](Bench& bench, unsigned blocks) {
    const auto* in = bench.random_floats<Float>(std::size_t{blocks} * 256 * 4);
    auto* out = bench.device<Float>(std::size_t{blocks} * 256);
    bench.time([=] { kernel<<<blocks, 256>>>(in, out); });
    bench.check(out, blocks * 256);
  });
}

template <class Float>
void add_product(const char* name, const std::vector<unsigned>& sides,
                 void (*kernel)(const Float*, const Float*, Float*, unsigned)) {
  add_cases(name, sides, [=](Bench& bench, unsigned side) {
    const auto* a = bench.random_floats<Float>(2 * side * side);
    auto* c = bench.device<Float>(side * side);
    bench.time([=] {
      kernel<<<dim3(side / kTile, side / kTile), dim3(kTile, kTile)>>>(a, a + side * side, c, side);
    });
    bench.check(c, side * side);
  });
}

void add_all() {
  add_product("report/tiled-product", {128, 384}, tiled_product);
  add_product("learn/plain-product64", {96, 320}, plain_product64);
  add_pointwise("learn/gravity", {8, 132}, gravity);
  add_pointwise("report/price-options", {64, 4096}, price_options);
  add_pointwise("report/mandelbrot", {16, 256}, mandelbrot);
  add_pointwise("learn/filter", {32, 2048}, filter);
  add_pointwise("learn/integrate64", {12, 264}, integrate64);
  add_pointwise("report/kepler64", {10, 528}, kepler64);
}

const bool added = (add_all(), true);

}  // namespace
}  // namespace weft::accuracy
