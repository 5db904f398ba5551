// The host writes over what a kernel has left, and then other SMs read that.
#include <algorithm>

#include "tests/programs/checks.h"

__global__ void count_up(unsigned* words) { ++words[blockIdx.x * blockDim.x + threadIdx.x]; }

int main() {
  constexpr unsigned kWords = 1024;
  unsigned* managed = nullptr;
  check(cudaMallocManaged(&managed, kWords * sizeof(unsigned)));
  for (unsigned* words : {managed, pinned<unsigned>(kWords)}) {
    for (const unsigned blocks : {4, 8}) {
      std::fill_n(words, kWords, 2);
      count_up<<<blocks, kWords / blocks>>>(words);
      check(cudaDeviceSynchronize());
      std::printf("%u", words[kWords - 1]);
    }
  }
}
