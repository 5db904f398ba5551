// Prints what the runtime answers to right and wrong calls.
#include <array>
#include <vector>

#include "checks.h"

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) show(#__VA_ARGS__, ((__VA_ARGS__), cudaGetLastError()))

__constant__ int table[8];

__global__ void plain(int* /*unused*/) {}

__global__ void __launch_bounds__(128) bounded(int* out) {
  __shared__ int staged[1000];
  staged[threadIdx.x] = table[threadIdx.x % 8];
  __syncthreads();
  *out = staged[*out];
}

__global__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {
  }
}

namespace {

void show(const char* call, cudaError_t status) {
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  cudaGetLastError();
}

void devices() {
  int value = 0;
  SHOW(cudaSetDevice(-1));
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(0), 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
  unsigned flags = 0;
  int greatest = 0;
  std::size_t stack = 0;
  check(cudaGetDeviceFlags(&flags));
  check(cudaDeviceGetStreamPriorityRange(&value, &greatest));
  check(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  std::printf("flags %u, priorities %d to %d, stack %zu\n", flags, value, greatest, stack);

  cudaDeviceProp p{};
  check(cudaGetDeviceProperties(&p, 0));
  std::printf("sm_%d%d, %d SMs of %d threads, %d blocks, %d registers; L2 %d, bus %d\n", p.major,
              p.minor, p.multiProcessorCount, p.maxThreadsPerMultiProcessor,
              p.maxBlocksPerMultiProcessor, p.regsPerMultiprocessor, p.l2CacheSize,
              p.memoryBusWidth);
  std::printf("shared %zu %zu %zu %zu; grid %d %d; block %d; constant %zu; alignment %zu\n",
              p.sharedMemPerBlock, p.sharedMemPerBlockOptin, p.sharedMemPerMultiprocessor,
              p.reservedSharedMemPerBlock, p.maxGridSize[0], p.maxGridSize[2], p.maxThreadsDim[2],
              p.totalConstMem, p.surfaceAlignment);
  std::printf("can %d %d %d %d %d %d %d %d\n", p.canMapHostMemory, p.concurrentKernels,
              p.unifiedAddressing, p.managedMemory, p.concurrentManagedAccess, p.cooperativeLaunch,
              p.hostRegisterSupported, p.memoryPoolsSupported);

  cudaSetDevice(99);
  check(cudaSetDevice(0));
  const cudaError_t peeked = cudaPeekAtLastError();
  const cudaError_t taken = cudaGetLastError();
  std::printf("last error %d %d %d\n", peeked, taken, cudaGetLastError());
}

void show_pointer(const char* what, const void* memory) {
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, memory));
  std::printf("%s: type %d, device %d, on device %d, on host %d\n", what, found.type, found.device,
              static_cast<int>(found.devicePointer == memory),
              static_cast<int>(found.hostPointer == memory));
}

void memory(int* device, int* locked) {
  std::vector<int> ordinary(4096);
  int* const host = ordinary.data();
  void* made = nullptr;
  SHOW(cudaMalloc(&made, 0));
  SHOW(cudaMalloc(&made, std::size_t{1} << 42));
  SHOW(cudaMalloc(static_cast<void**>(nullptr), 4));
  SHOW(cudaMallocManaged(&made, 0));
  SHOW(cudaMallocManaged(&made, 4, 0));
  SHOW(cudaHostAlloc(&made, 4, 64));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(locked));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(device));
  SHOW(cudaHostGetDevicePointer(&made, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(locked));
  SHOW(cudaHostRegister(locked, 4, 0));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, 8192, 0));
  SHOW(cudaHostRegister(host + 1, 4, 0));
  show_pointer("registered", host + 1);
  SHOW(cudaHostUnregister(host));
  show_pointer("ordinary", host);
  show_pointer("device", device + 1);
  show_pointer("pinned", locked + 1);
  check(cudaMallocManaged(&made, 4));
  show_pointer("managed", made);
  SHOW(cudaFree(made));
  SHOW(cudaFree(made));
  std::size_t pitch = 0;
  check(cudaMallocPitch(&made, &pitch, 700, 3));
  std::printf("pitch %zu\n", pitch);
}

void copies(int* device, int* locked) {
  std::array<int, 512> ordinary{};
  int* const host = ordinary.data();
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 1028, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, static_cast<cudaMemcpyKind>(7)));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(locked, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyDefault));
  SHOW(cudaMemcpy2D(device, 512, host, 8, 8, 3, cudaMemcpyDefault));
  SHOW(cudaMemcpyPeer(device, 99, device, 0, 4));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(locked, 0, 4));
  SHOW(cudaMemset(device, 0, 1028));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 32));
  SHOW(cudaMemcpyToSymbol(table, host, 32, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(ordinary, host, 4));
}

void streams_and_events(int* flag) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  float time = 0;
  int priority = 0;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaEventRecord(nullptr));
  stream = new_stream(cudaStreamDefault, -100);
  check(cudaStreamGetPriority(stream, &priority));
  std::printf("priority %d\n", priority);
  cudaEvent_t untimed = new_event(cudaEventDisableTiming);
  event = new_event();
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamWaitEvent(stream, event));
  SHOW(cudaEventElapsedTime(&time, event, event));
  *flag = 0;
  wait_for<<<1, 1, 0, stream>>>(flag);
  check(cudaEventRecord(event, stream));
  check(cudaEventRecord(untimed, stream));
  SHOW(cudaEventQuery(event));
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamQuery(nullptr));
  SHOW(cudaEventElapsedTime(&time, event, event));
  LAUNCH(cudaStreamQuery(stream));
  *static_cast<volatile int*>(flag) = 1;
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaEventElapsedTime(&time, event, event));
  SHOW(cudaEventElapsedTime(&time, event, untimed));
}

void launches(int* device) {
  LAUNCH(plain<<<0, 1>>>(device));
  LAUNCH(plain<<<1, 1025>>>(device));
  LAUNCH(plain<<<1, dim3(1, 1, 65)>>>(device));
  LAUNCH(plain<<<dim3(1, 65536), 1>>>(device));
  LAUNCH(plain<<<1, 1, 49152>>>(device));
  LAUNCH(plain<<<1, 1, 49153>>>(device));
  LAUNCH(bounded<<<1, 160>>>(device));
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
  LAUNCH(plain<<<1, 1, 232448>>>(device));
  std::array<void*, 1> arguments{&device};
  {
    const auto* plain = reinterpret_cast<const void*>(::plain);  // As CUDA 12.4 needs it.
    SHOW(cudaLaunchCooperativeKernel(plain, 265, 1024, arguments.data()));
  }
  SHOW(cudaLaunchKernel(static_cast<const void*>(nullptr), 1, 1, arguments.data(), 0, nullptr));

  cudaFuncAttributes a{};
  check(cudaFuncGetAttributes(&a, bounded));
  std::printf("shared %zu, constant %zu, local %zu, threads %d, ptx %d, dynamic %d, carveout %d\n",
              a.sharedSizeBytes, a.constSizeBytes, a.localSizeBytes, a.maxThreadsPerBlock,
              a.ptxVersion, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout);
  for (const int threads : {32, 100, 128, 1024, 2048}) {
    std::array<int, 3> blocks{};
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks.data(), plain, threads, 0));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks[1], bounded, threads, 20000));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks[2], bounded, threads, 60000));
    std::printf("blocks of %d: %d %d %d\n", threads, blocks[0], blocks[1], blocks[2]);
  }
  int grid = 0;
  int block = 0;
  check(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  std::printf("best %d x %d\n", grid, block);
}

void after_a_fault(int* device) {
  int value = 0;
  void* made = nullptr;
  LAUNCH(bounded<<<1, 1>>>(nullptr));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&made, 4));
  SHOW(cudaFree(device));
  SHOW(cudaGetDevice(&value));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  LAUNCH(plain<<<1, 1>>>(device));
}

}  // namespace

int main() {
  devices();
  int* device = on_device<int>(256);
  int* locked = pinned<int>(256);
  memory(device, locked);
  copies(device, locked);
  streams_and_events(locked);
  launches(device);
  after_a_fault(device);
}
