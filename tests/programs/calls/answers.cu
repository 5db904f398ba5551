// Prints what the runtime answers about occupancy, about its devices, and to unusual arguments.
#include <array>
#include <string>
#include <vector>

#include "tests/programs/checks.h"

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))

__device__ int variable[4];
__managed__ int shared_with_host = 7;

/// Finds the most blocks that an SM holds at once.
template <int kLastBarrier>
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes to it.
__global__ void gather(int* present, int* most) {
  unsigned sm = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  asm volatile("bar.sync %0, 32;" ::"n"(kLastBarrier));
  if (threadIdx.x == 0) {
    const int count = atomicAdd(present + sm, 1) + 1;
    asm volatile("red.max.s32 [%0], %1;" ::"l"(most), "r"(count) : "memory");
    for (const auto start = clock64(); clock64() - start < 60000;) {
      __nanosleep(10000);
    }
    atomicAdd(present + sm, -1);
    __threadfence();
  }
}

__global__ void increment() { ++shared_with_host; }

namespace {

const void* const kGather = reinterpret_cast<const void*>(gather<0>);

void show(const char* call, cudaError_t status) {
  std::printf("%s: %s\n", call, cudaGetErrorName(status));
  cudaGetLastError();
}

int sm_count() {
  int sms = 0;
  check(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  return sms;
}

/// For several sizes of shared memory: the blocks that are promised, and those that are found.
void show_blocks(const std::string& what, const void* kernel = kGather, int launch_carveout = -1) {
  std::printf("%s:", what.c_str());
  for (const std::size_t bytes : {0, 1024, 7168, 16384, 40000}) {
    int promised = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&promised, kernel, 32, bytes));
    int* most = on_device<int>(257);
    int* present = most + 1;
    std::array<void*, 2> arguments{&present, &most};
    cudaLaunchAttribute carveout{static_cast<cudaLaunchAttributeID>(14)};  // From CUDA 12.5 on.
    carveout.val.priority = launch_carveout;
    const cudaLaunchConfig_t config{33U * sm_count(), 32,        bytes,
                                    nullptr,          &carveout, launch_carveout < 0 ? 0U : 1U};
    check(cudaLaunchKernelExC(&config, kernel, arguments.data()));
    std::printf(" %d/%d", promised, fetch(most));
  }
  std::size_t room = 0;
  std::printf("; shared memory for 1, 2, 4, 9 and 33:");
  for (const int blocks : {1, 2, 4, 9, 33}) {
    const cudaError_t status = cudaOccupancyAvailableDynamicSMemPerBlock(&room, kernel, blocks, 32);
    std::printf(" %s", status == cudaSuccess ? std::to_string(room).c_str() : "refused");
  }
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  std::printf("; carve-out %d\n", attributes.preferredShmemCarveout);
}

void prefer(int percent) {
  check(cudaFuncSetAttribute(kGather, cudaFuncAttributePreferredSharedMemoryCarveout, percent));
}

void occupancy() {
  show_blocks("no preference");
  show_blocks("3 barriers", reinterpret_cast<const void*>(gather<2>));
  show_blocks("16 barriers", reinterpret_cast<const void*>(gather<15>));
  show_blocks("launch 5%", kGather, 5);
  for (const int percent : {0, 5, 29, 50, 100, -1}) {
    prefer(percent);
    show_blocks("kernel " + std::to_string(percent) + "%");
  }
  for (const auto preference : {cudaFuncCachePreferShared, cudaFuncCachePreferEqual,
                                cudaFuncCachePreferL1, cudaFuncCachePreferNone}) {
    check(cudaFuncSetCacheConfig(kGather, preference));
    show_blocks("kernel's cache " + std::to_string(preference));
  }
  check(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  show_blocks("device prefers L1");
  check(cudaFuncSetCacheConfig(kGather, cudaFuncCachePreferEqual));
  show_blocks("and kernel equal");
  prefer(5);
  show_blocks("and kernel 5%");
  show_blocks("and launch 29%", kGather, 29);
  check(cudaFuncSetCacheConfig(kGather, cudaFuncCachePreferShared));
  show_blocks("and kernel shared");
  int* most = on_device<int>(257);
  int* present = most + 1;
  std::array<void*, 2> arguments{&present, &most};
  SHOW(cudaLaunchCooperativeKernel(kGather, 3 * sm_count(), 32, arguments.data(), 4096, nullptr));
  SHOW(cudaLaunchCooperativeKernel(kGather, 4 * sm_count(), 32, arguments.data(), 4096, nullptr));
}

void about_kernels() {
  int blocks = -1;
  std::size_t room = 0;
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kGather, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kGather, -1, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kGather, 32, SIZE_MAX));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kGather, 32, 0, 1));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, kGather, 32, 0, 2));
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&room, kGather, 0, 32));
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&room, kGather, 3, 1024));
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&room, kGather, 1, 2048));
  SHOW(cudaFuncSetAttribute(kGather, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetAttribute(kGather, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
  SHOW(cudaFuncSetAttribute(kGather, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  SHOW(cudaFuncSetAttribute(kGather, cudaFuncAttributeClusterSchedulingPolicyPreference, 1));
  SHOW(cudaFuncSetAttribute(kGather, static_cast<cudaFuncAttribute>(3), 1));
  SHOW(cudaFuncSetCacheConfig(kGather, static_cast<cudaFuncCache>(4)));
  SHOW(cudaFuncSetCacheConfig(static_cast<const void*>(nullptr), cudaFuncCachePreferL1));
  SHOW(cudaFuncSetCacheConfig(static_cast<const void*>(variable), cudaFuncCachePreferL1));
  SHOW(cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(4)));
  cudaLaunchAttribute attribute{static_cast<cudaLaunchAttributeID>(14)};
  attribute.val.priority = 101;
  const cudaLaunchConfig_t config{1, 1, 0, nullptr, &attribute, 1};
  const auto* kernel = reinterpret_cast<const void*>(increment);
  SHOW(cudaLaunchKernelExC(&config, kernel, nullptr));
  attribute.id = static_cast<cudaLaunchAttributeID>(99);
  SHOW(cudaLaunchKernelExC(&config, kernel, nullptr));
  SHOW(cudaLaunchKernel(kGather, 1, 1, nullptr, 0, nullptr));
}

void about_devices() {
  std::array<char, 32> text{};
  std::array<int, 2> list{0, 99};
  std::size_t limit = 0;
  int device = -1;
  cudaDeviceProp wanted{};
  check(cudaDeviceGetPCIBusId(text.data(), text.size(), 0));
  const std::string bus = text.data();
  SHOW(cudaDeviceGetByPCIBusId(&device, bus.substr(0, 10).c_str()));
  SHOW(cudaDeviceGetByPCIBusId(&device, bus.substr(5).c_str()));
  SHOW(cudaDeviceGetByPCIBusId(&device, ("0000" + bus).c_str()));
  SHOW(cudaDeviceGetByPCIBusId(&device, "0000:fe:1e.0"));
  SHOW(cudaDeviceGetByPCIBusId(&device, "nonsense"));
  text = {};
  SHOW(cudaDeviceGetPCIBusId(text.data(), 5, 0));
  std::printf("%zu characters\n", std::string{text.data()}.size());
  SHOW(cudaChooseDevice(&device, &wanted));
  SHOW(cudaChooseDevice(&device, nullptr));
  SHOW(cudaSetValidDevices(list.data(), 1));
  SHOW(cudaSetValidDevices(&list[1], 1));
  SHOW(cudaSetValidDevices(list.data(), 2));
  SHOW(cudaSetValidDevices(nullptr, 0));
  SHOW(cudaSetValidDevices(nullptr, 1));
  SHOW(cudaDeviceGetLimit(&limit, static_cast<cudaLimit>(99)));
  SHOW(cudaDeviceSetLimit(static_cast<cudaLimit>(99), 1));
  SHOW(cudaDeviceGetLimit(&limit, cudaLimitDevRuntimeSyncDepth));
  SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  SHOW(cudaDeviceGetP2PAttribute(&device, cudaDevP2PAttrAccessSupported, 0, 0));
  SHOW(cudaDeviceEnablePeerAccess(99, 0));
  SHOW(cudaInitDevice(0, 0, 2));
}

void about_memory() {
  std::array<char, 256> ordinary{};
  char* const host = ordinary.data();
  char* const device = on_device<char>(1024);
  char* managed = nullptr;
  void* made = nullptr;
  unsigned flags = 0;
  check(cudaMallocManaged(&managed, 1024));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed, 4, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed + 4, 0, cudaMemAttachGlobal));
  SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, 8));
  SHOW(cudaHostGetFlags(&flags, managed));
  SHOW(cudaHostGetDevicePointer(&made, managed, 0));
  SHOW(cudaHostRegister(managed, 4, 0));
  SHOW(cudaHostRegister(device, 4, 0));
  SHOW(cudaFreeHost(managed));
  SHOW(cudaFreeAsync(host, nullptr));
  SHOW(cudaFreeAsync(pinned<char>(4), nullptr));
  SHOW(cudaMallocAsync(&made, 0, nullptr));
  SHOW(cudaMallocAsync(&made, std::size_t{1} << 42, nullptr));
  SHOW(cudaMemcpyPeer(host, 0, device, 0, 4));
  SHOW(cudaMemcpyPeer(device, 99, device, 0, 0));
  SHOW(cudaMemcpyToSymbol(variable, host, 0, 16));
  SHOW(cudaMemcpyToSymbol(variable, host, 0, 99));
  SHOW(cudaMemcpyToSymbol(ordinary, host, 0));
  SHOW(cudaMemcpy(device, host, 0, static_cast<cudaMemcpyKind>(7)));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 1, cudaMemcpyDefault));
  SHOW(cudaMemcpy2D(device, 0, host, 0, 8, 1, cudaMemcpyDefault));
  SHOW(cudaMemset2D(device, 4, 0, 8, 1));
  SHOW(cudaMemset3D({device, 16, 16, 2}, 0, {4, 3, 2}));
  SHOW(cudaMemset3D({device, 16, 16, 2}, 0, {4, 3, 1}));
  SHOW(cudaMemset3D({device, 16, 16, 2}, 1, {4, 2, 99}));
  std::printf("which leaves %d\n", fetch(device));

  cudaMemcpy3DParms copy{};
  const auto copy_volume = [&](cudaPos to, cudaExtent extent) {
    copy.srcPtr = {host, 16, 16, 4};
    copy.dstPtr = {device, 16, 16, 2};
    copy.dstPos = to;
    copy.extent = extent;
    copy.kind = cudaMemcpyDefault;
    return cudaMemcpy3D(&copy);
  };
  SHOW(copy_volume({}, {4, 3, 2}));
  SHOW(copy_volume({}, {4, 3, 1}));
  SHOW(copy_volume({}, {20, 1, 1}));
  SHOW(copy_volume({14, 0, 0}, {4, 2, 2}));
  SHOW(copy_volume({0, 1, 0}, {4, 2, 2}));
  ordinary.fill(5);
  SHOW(copy_volume({0, 0, 31}, {4, 2, 2}));
  std::printf("which leaves %d\n", fetch(device + 31 * 32));
  cudaMemcpy3DPeerParms between{};
  between.srcPtr = {device, 16, 16, 2};
  between.dstPtr = {device + 512, 16, 16, 2};
  between.extent = {4, 2, 2};
  SHOW(cudaMemcpy3DPeer(&between));
  between.dstDevice = 99;
  SHOW(cudaMemcpy3DPeer(&between));

  cudaEvent_t event = new_event();
  SHOW(cudaEventRecordWithFlags(event, nullptr, cudaEventRecordExternal));
  SHOW(cudaEventRecordWithFlags(event, nullptr, 2));
  SHOW(cudaStreamWaitEvent(nullptr, event, cudaEventWaitExternal));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
}

void after_a_reset() {
  int* pooled = nullptr;
  check(cudaMallocAsync(&pooled, sizeof(int), nullptr));
  check(cudaMemset(pooled, 1, sizeof(int)));
  increment<<<1, 1>>>();
  check(cudaDeviceSynchronize());
  std::printf("managed %d\n", shared_with_host);
  check(cudaDeviceReset());
  increment<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  std::printf("pooled %x\n", fetch(pooled));
  SHOW(cudaFree(pooled));
  std::printf("managed %d\n", shared_with_host);
}

void without_devices() {
  int value = -1;
  void* made = nullptr;
  cudaDeviceProp properties{};
  SHOW(cudaGetDeviceCount(&value));
  std::printf("count %d\n", value);
  SHOW(cudaGetDevice(&value));
  SHOW(cudaSetDevice(0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDriverGetVersion(&value));
  SHOW(cudaRuntimeGetVersion(&value));
  SHOW(cudaMalloc(&made, 4));
  SHOW(cudaMallocHost(&made, 4));
  SHOW(cudaFree(nullptr));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaDeviceReset());
  SHOW((gather<0><<<1, 32>>>(nullptr, nullptr), cudaGetLastError()));
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::vector<std::pair<std::string, void (*)()>> topics{
      {"occupancy", occupancy}, {"kernels", about_kernels}, {"devices", about_devices},
      {"memory", about_memory}, {"reset", after_a_reset},   {"none", without_devices}};
  for (int i = 1; i < argc; ++i) {
    for (const auto& [name, print] : topics) {
      if (name == argv[i]) {
        print();
      }
    }
  }
}
