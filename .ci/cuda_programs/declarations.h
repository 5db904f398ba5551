// For clang-tidy on whole CUDA programs. It can read the host's part of a toolkit's headers, and
// this is the part that they keep for nvcc.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <ctime>

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#undef __noinline__
#undef __cluster_dims__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __noinline__
#define __managed__ __device__
#define __launch_bounds__(threads, ...) __attribute__((launch_bounds(threads)))
#define __cluster_dims__(...)

extern "C" unsigned cudaConfigureCall(dim3 grid, dim3 block, std::size_t = 0,
                                      cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, std::size_t = 0,
                                                cudaStream_t = nullptr);

// The forms that take a kernel or a variable itself.
template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*)(Parameters...), cudaFuncAttribute, int) {
  return cudaSuccess;
}
template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, void (*)(Parameters...));
template <class T>
cudaError_t cudaMemcpyToSymbol(const T&, const void*, std::size_t, std::size_t = 0,
                               cudaMemcpyKind = cudaMemcpyDefault);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void*, const T&, std::size_t);
template <class T>
cudaError_t cudaGetSymbolAddress(void**, const T&);

extern const __device__ uint3 threadIdx, blockIdx, blockDim, gridDim;
__device__ long clock();
__device__ long long clock64();
template <class... Arguments>
__device__ int printf(const char*, Arguments...);
__device__ void __assert_fail(const char*, const char*, unsigned, const char*);
__device__ void __syncthreads();
__device__ void __threadfence(), __threadfence_system();
__device__ void __nanosleep(unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned);
__device__ unsigned __umulhi(unsigned, unsigned);
__device__ unsigned long __umul64hi(unsigned long, unsigned long);
__device__ unsigned __popc(unsigned), __brev(unsigned), __clz(unsigned), min(unsigned, unsigned);
__device__ void sincospif(float, float*, float*);
__device__ unsigned __ballot_sync(unsigned, bool);
__device__ unsigned __reduce_add_sync(unsigned, unsigned);
__device__ unsigned __float_as_uint(float);
__device__ float __uint_as_float(unsigned);
__device__ float fmaf(float, float, float);
__device__ float fminf(float, float), fmaxf(float, float), __sinf(float), sqrtf(float),
    rsqrtf(float), logf(float), expf(float), normcdff(float);
__device__ double sin(double), cos(double), sqrt(double), log(double), exp(double);
__device__ int max(int, int);
__device__ void* malloc(std::size_t);
__device__ void free(void*);
template <class T>
__device__ T __shfl_xor_sync(unsigned, T, unsigned);
template <class T>
__device__ T __shfl_down_sync(unsigned, T, unsigned);
template <class T>
__device__ T __shfl_sync(unsigned, T, unsigned);
__device__ void __syncwarp();
__device__ std::size_t __cvta_generic_to_shared(const void*);
__device__ double __hiloint2double(unsigned, unsigned);
__device__ unsigned __double2hiint(double);
template <class T>
__device__ T __ldca(const T*);
template <class T>
__device__ T __ldg(const T*);
template <class T>
__device__ T __ldcg(const T*);
template <class T>
__device__ T __ldcv(const T*);
template <class T>
__device__ void __stwb(T*, T);
template <class T, class Operand>
__device__ T atomicAdd(T*, Operand);
template <class T, class Operand>
__device__ T atomicAdd_system(T*, Operand);
template <class T, class Operand>
__device__ T atomicMax(T*, Operand);
__device__ unsigned atomicOr(unsigned*, unsigned), atomicExch(unsigned*, unsigned),
    atomicCAS(unsigned*, unsigned, unsigned);
__device__ unsigned atomicXor(unsigned*, unsigned), atomicInc(unsigned*, unsigned);
__device__ unsigned __clusterRelativeBlockRank(), __clusterSizeInBlocks(),
    __clusterDimIsSpecified();
__device__ void __cluster_barrier_arrive(), __cluster_barrier_arrive_relaxed(),
    __cluster_barrier_wait();
__device__ unsigned __isShared(const void*), __isClusterShared(const void*),
    __isGlobal(const void*);
__device__ void* __cluster_map_shared_rank(const void*, unsigned);
__device__ void cudaTriggerProgrammaticLaunchCompletion(), cudaGridDependencySynchronize();
__device__ int __float_as_int(float);
template <class T>
cudaChannelFormatDesc cudaCreateChannelDesc();
template <class T>
__device__ T tex1Dfetch(cudaTextureObject_t, int);
template <class T>
__device__ T tex2DGrad(cudaTextureObject_t, float, float, float2, float2);
template <class T>
__device__ T tex2DLayeredGrad(cudaTextureObject_t, float, float, int, float2, float2);
#define WEFT_READ(name)                  \
  template <class T, class... Arguments> \
  __device__ T name(Arguments...);
WEFT_READ(tex1D)
WEFT_READ(tex1DLod)
WEFT_READ(tex1DLayered)
WEFT_READ(tex2D)
WEFT_READ(tex2DLod)
WEFT_READ(tex2DLayered)
WEFT_READ(tex2DLayeredLod)
WEFT_READ(tex2Dgather)
WEFT_READ(tex3D)
WEFT_READ(tex3DLod)
WEFT_READ(texCubemapLod)
WEFT_READ(texCubemapLayered)
WEFT_READ(surf1Dread)
WEFT_READ(surf1DLayeredread)
WEFT_READ(surf2Dread)
WEFT_READ(surf2DLayeredread)
WEFT_READ(surf3Dread)
WEFT_READ(surfCubemapread)
template <class... Arguments>
__device__ void surf1Dwrite(Arguments...);
template <class... Arguments>
__device__ void surf2Dwrite(Arguments...);
template <class... Arguments>
__device__ void surf3Dwrite(Arguments...);
