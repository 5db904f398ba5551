// A library of kernels, which is built with several values and for several targets.
#include "tests/programs/checks.h"

#ifndef VALUE
#define VALUE 10
#endif

__device__ int on_gpu[1 << 18];
__managed__ int in_managed = VALUE;

__global__ void report(int* results) {
  results[0] = VALUE;
  results[1] = ++on_gpu[0];
  results[2] = ++in_managed;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  results[3] = 1;
#else
  results[3] = 0;
#endif
}

extern "C" cudaError_t launch_report(int* results) {
  report<<<1, 1>>>(results);
  return cudaGetLastError();
}
