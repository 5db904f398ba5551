// Adds up the numbers below 2^22, a part on each GPU.
#include <cstdio>
#include <numeric>
#include <vector>

using Total = unsigned long long;

__global__ void add_up(const unsigned* values, unsigned count, Total* total) {
  Total own = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    own += values[i];
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    own += __shfl_down_sync(~0U, own, distance);
  }
  if (threadIdx.x % 32 == 0) {
    atomicAdd(total, own);
  }
}

struct Part {
  unsigned* values;
  Total* total;
  cudaEvent_t start;
  cudaEvent_t end;
};

int main() {
  constexpr std::size_t kCount = 1 << 22;
  int gpus = 0;
  unsigned* numbers = nullptr;
  cudaGetDeviceCount(&gpus);
  cudaMallocHost(&numbers, kCount * sizeof(unsigned));
  std::iota(numbers, numbers + kCount, 0);

  std::vector<Part> parts(gpus);
  for (int gpu = 0; gpu < gpus; ++gpu) {
    const std::size_t first = kCount * gpu / gpus;
    const std::size_t count = kCount * (gpu + 1) / gpus - first;
    Part& part = parts[gpu];
    cudaSetDevice(gpu);
    cudaMalloc(&part.values, count * sizeof(unsigned));
    cudaMalloc(&part.total, sizeof(Total));
    cudaEventCreate(&part.start);
    cudaEventCreate(&part.end);
    cudaMemsetAsync(part.total, 0, sizeof(Total));
    cudaMemcpyAsync(part.values, numbers + first, count * sizeof(unsigned), cudaMemcpyDefault);
    cudaEventRecord(part.start);
    add_up<<<256, 256>>>(part.values, count, part.total);
    cudaEventRecord(part.end);
  }

  Total sum = 0;
  for (int gpu = 0; gpu < gpus; ++gpu) {
    Total total = 0;
    float milliseconds = 0;
    cudaSetDevice(gpu);
    cudaMemcpy(&total, parts[gpu].total, sizeof(Total), cudaMemcpyDefault);
    cudaEventElapsedTime(&milliseconds, parts[gpu].start, parts[gpu].end);
    std::printf("GPU %d: %llu in %.1f us\n", gpu, total, 1000 * milliseconds);
    sum += total;
  }
  const bool is_right = sum == kCount * (kCount - 1) / 2;
  std::printf("%llu is %s\n", sum, is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
}
