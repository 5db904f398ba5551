// One situation for each first argument. None needs a card to tell what is right.
#include <dlfcn.h>

#include <array>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/programs/checks.h"

__global__ void put(int* to, int value, unsigned delay) {
  for (const auto start = clock64(); clock64() - start < delay;) {
    __nanosleep(10000);
  }
  *to = value;
}

__global__ void pass_on(int* to, const int* from) { *to = *from; }

__global__ void read_twice(int* values, int count) {
  int sum = 0;
  for (int i = threadIdx.x; i < 2 * count; i += 32) {
    sum += __ldca(values + i % count);
  }
  *values = sum;
}

struct Large {
  int values[4000];
};

__global__ void take_last(Large large, int* to) { *to = large.values[3999]; }

namespace {

using Words = std::vector<std::string>;

constexpr unsigned kLong = 400'000;

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

void libraries(const Words& files) {
  int* results = pinned<int>(4);
  const std::size_t free = free_memory();
  for (const std::string& file : files) {
    void* library = dlopen(file.c_str(), RTLD_NOW);
    if (library == nullptr) {
      std::printf("missing\n");
      continue;
    }
    const auto launch = reinterpret_cast<cudaError_t (*)(int*)>(dlsym(library, "launch_report"));
    const cudaError_t status = launch(results);
    dlclose(library);
    check(cudaDeviceSynchronize());
    if (status == cudaSuccess) {
      std::printf("%d %d %d %d\n", results[0], results[1], results[2], results[3]);
    } else {
      std::printf("%s\n", cudaGetErrorName(status));
    }
  }
  std::printf("%zu bytes are left behind\n", free - free_memory());
}

/// Every stream is non-blocking, and the current GPU is neither side of the copy.
void peers(const Words& how) {
  std::array<int*, 3> cells{};
  std::array<cudaStream_t, 3> streams{};
  for (int gpu = 0; gpu < 3; ++gpu) {
    check(cudaSetDevice(gpu));
    cells[gpu] = on_device<int>(2);
    streams[gpu] = new_stream(cudaStreamNonBlocking);
    check(cudaDeviceSynchronize());
  }
  check(cudaSetDevice(0));
  put<<<1, 1, 0, streams[0]>>>(cells[0], 42, kLong);
  check(cudaSetDevice(1));
  put<<<1, 1, 0, streams[1]>>>(cells[1], 7, 2 * kLong);
  check(cudaSetDevice(2));
  if (how.at(0) == "3D") {
    cudaMemcpy3DPeerParms copy{};
    copy.srcPtr = {cells[0], 4, 4, 1};
    copy.dstPtr = {cells[1], 4, 4, 1};
    copy.dstDevice = 1;
    copy.extent = {4, 1, 1};
    check(cudaMemcpy3DPeer(&copy));
  } else if (how.at(0) == "async") {
    check(cudaMemcpyPeerAsync(cells[1], 1, cells[0], 0, 4, streams[2]));
  } else {
    check(cudaMemcpyPeer(cells[1], 1, cells[0], 0, 4));
  }
  check(cudaSetDevice(1));
  pass_on<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(cells[1] + 1, cells[1]);
  check(cudaDeviceSynchronize());
  std::printf("%d %d\n", fetch(cells[1]), fetch(cells[1] + 1));
}

/// Each round's memory is larger than the last one's, and two do not fit in 32 MiB.
void growing_pool(const Words& /*none*/) {
  for (std::size_t mebibytes = 17; mebibytes < 20; ++mebibytes) {
    int* memory = nullptr;
    check(cudaMallocAsync(&memory, mebibytes << 20, nullptr));
    put<<<1, 1>>>(memory, 1, kLong);
    check(cudaFreeAsync(memory, nullptr));
  }
  check(cudaDeviceSynchronize());
}

void carveout(const Words& percent) {
  constexpr int kCount = 16384;
  check(cudaFuncSetAttribute(read_twice, cudaFuncAttributePreferredSharedMemoryCarveout,
                             std::stoi(percent.at(0))));
  read_twice<<<1, 32>>>(on_device<int>(kCount), kCount);
  check(cudaDeviceSynchronize());
}

void failed_launches(const Words& /*none*/) {
  int* cell = on_device<int>(1);
  for (int round = 0; round < 3; ++round) {
    put<<<1, 1, 60000>>>(cell, 1, 0);
  }
  cudaStream_t stream = new_stream();
  check(cudaStreamDestroy(stream));
  put<<<1, 1, 0, stream>>>(cell, 1, 0);
  take_last<<<1, dim3(64, 32)>>>({}, cell);
  pass_on<<<1, 1>>>(cell, nullptr);
  cudaDeviceSynchronize();
  pass_on<<<1, 1>>>(cell, cell);
}

void blocking(const Words& /*none*/) {
  volatile int* cell = pinned<int>(1);
  put<<<1, 1>>>(const_cast<int*>(cell), 1, kLong);
  std::printf("%d ", *cell);
  pass_on<<<1, 1>>>(nullptr, nullptr);
  std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

/// For each ordinal: its bus, and the ordinals that come back from four calls.
void ordinals(const Words& /*none*/) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    std::printf("%s", cudaGetErrorName(status));
    return;
  }
  std::thread([] { put<<<1, 1>>>(on_device<int>(1), 1, 0); }).join();
  check(cudaDeviceSynchronize());
  for (int gpu = 0; gpu < count; ++gpu) {
    check(cudaSetDevice(gpu));
    std::array<char, 16> bus{};
    int current = -1;
    int of_bus = -1;
    cudaPointerAttributes device{};
    cudaPointerAttributes host{};
    check(cudaGetDevice(&current));
    check(cudaDeviceGetPCIBusId(bus.data(), bus.size(), gpu));
    check(cudaDeviceGetByPCIBusId(&of_bus, bus.data()));
    check(cudaPointerGetAttributes(&device, on_device<int>(1)));
    check(cudaPointerGetAttributes(&host, pinned<int>(1)));
    std::printf("%c:%d%d%d%d ", bus[6], current, of_bus, device.device, host.device);
  }
  check(cudaSetDevice(count) == cudaErrorInvalidDevice ? cudaSuccess : cudaErrorUnknown);
}

void uuid(const Words& ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, std::stoi(ordinal.at(0))));
  for (const char byte : properties.uuid.bytes) {
    std::printf("%02x", static_cast<unsigned char>(byte));
  }
}

void arguments_and_memory(const Words& /*none*/) {
  int* managed = nullptr;
  check(cudaMallocManaged(&managed, 2 * sizeof(int)));
  Large large{};
  large.values[3999] = 5;
  take_last<<<1, 1>>>(large, managed);
  // The upload is staged within its call, so the later value does not reach the GPU.
  volatile int pageable = 6;
  put<<<1, 1>>>(managed + 1, 0, kLong);
  check(cudaMemcpyAsync(managed + 1, const_cast<int*>(&pageable), sizeof(int), cudaMemcpyDefault));
  pageable = 7;
  check(cudaDeviceSynchronize());
  std::printf("%d %d\n", managed[0], managed[1]);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(const Words&)> situations{{"libraries", libraries},
                                                                 {"carveout", carveout},
                                                                 {"peers", peers},
                                                                 {"pool", growing_pool},
                                                                 {"failures", failed_launches},
                                                                 {"blocking", blocking},
                                                                 {"ordinals", ordinals},
                                                                 {"uuid", uuid},
                                                                 {"memory", arguments_and_memory}};
  situations.at(argv[1])({argv + 2, argv + argc});
}
