// Device code for programs to load themselves.
#include <cuda_runtime.h>

struct Large {
  int first;
  int rest[255];
};

extern "C" {

__device__ int counter = 40;
__constant__ int factor = 3;
__managed__ int shared_total = 7;

__global__ void scale(int* words, char step, long long base) {
  words[threadIdx.x] = static_cast<int>(base) + factor * step * static_cast<int>(threadIdx.x);
  if (threadIdx.x == 0) {
    ++counter;
    ++shared_total;
  }
}

__global__ void __launch_bounds__(384) take_first(int* word, const __grid_constant__ Large large) {
  *word = large.first;
}

__global__ void sample(float* result, cudaTextureObject_t texture) {
  *result = tex2D<float>(texture, 2.5F, 1.5F);
}
}
