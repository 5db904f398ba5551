// Passes data round all GPUs, by copies and by peer access, from one thread and from many.
#include <string>
#include <thread>
#include <vector>

#include "checks.h"

__global__ void add(int* to, const int* from, int amount) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i] + amount;
}

__global__ void pause_kernel(unsigned cycles) { pause_for(cycles); }

namespace {

constexpr int kCount = 4096;

int gpu_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  return count;
}

std::vector<int*> buffer_on_each(int count) {
  std::vector<int*> buffers;
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    check(cudaSetDevice(gpu));
    buffers.push_back(on_device<int>(count));
  }
  return buffers;
}

void ring() {
  const std::vector<int*> buffers = buffer_on_each(kCount);
  for (int gpu = 1; gpu < gpu_count(); ++gpu) {
    check(cudaSetDevice(gpu));
    check(cudaMemcpyPeer(buffers[gpu], gpu, buffers[gpu - 1], gpu - 1, kCount * sizeof(int)));
    add<<<kCount / 128, 128>>>(buffers[gpu], buffers[gpu], gpu);
  }
  std::printf("copied: %d\n", fetch(buffers.back() + kCount - 1));

  check(cudaSetDevice(0));
  std::printf("peer access: %s\n",
              cudaGetErrorName(cudaDeviceEnablePeerAccess(gpu_count() - 1, 0)));
  add<<<kCount / 128, 128>>>(buffers.front(), buffers.back(), 100);
  std::printf("read: %d\n", fetch(buffers.front()));
}

void threads() {
  int* managed = nullptr;
  check(cudaMallocManaged(&managed, sizeof(int) * kCount * gpu_count()));
  std::vector<std::thread> workers;
  workers.reserve(gpu_count());
  for (int gpu = 0; gpu < gpu_count(); ++gpu) {
    workers.emplace_back([gpu, part = managed + static_cast<std::ptrdiff_t>(gpu) * kCount] {
      check(cudaSetDevice(gpu));
      std::fill_n(part, kCount, gpu);
      for (int round = 0; round < 10; ++round) {
        add<<<kCount / 128, 128, 0, cudaStreamPerThread>>>(part, part, 10);
        check(cudaStreamSynchronize(cudaStreamPerThread));
      }
    });
  }
  for (std::size_t gpu = 0; gpu < workers.size(); ++gpu) {
    workers[gpu].join();
    std::printf("%d ", managed[gpu * kCount + 5]);
  }
}

/// Prints a copy's rate in GB/s, and a kernel's time in microseconds.
void times() {
  constexpr int kLarge = 4 << 20;
  const std::vector<int*> buffers = buffer_on_each(kLarge);
  check(cudaDeviceEnablePeerAccess(0, 0));
  const std::vector<cudaEvent_t> events{new_event(), new_event(), new_event()};
  check(cudaEventRecord(events[0]));
  check(cudaMemcpyAsync(buffers.front(), buffers.back(), kLarge * sizeof(int), cudaMemcpyDefault));
  check(cudaEventRecord(events[1]));
  pause_kernel<<<1, 1>>>(1'000'000);
  check(cudaEventRecord(events[2]));
  check(cudaEventSynchronize(events[2]));
  float copy = 0;
  float kernel = 0;
  check(cudaEventElapsedTime(&copy, events[0], events[1]));
  check(cudaEventElapsedTime(&kernel, events[1], events[2]));
  std::printf("%f %f\n", kLarge * sizeof(int) / copy / 1e6, kernel * 1e3);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string mode = argv[1];
  if (mode == "ring") {
    ring();
  } else if (mode == "threads") {
    threads();
  } else {
    times();
  }
}
