// Uses each kind of memory, copy and stream. What it prints depends on CUDA's rules, not on timing.
#include <cooperative_groups.h>

#include <array>
#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "checks.h"

__constant__ int factors[4] = {2, 3, 5, 7};
__device__ int counter = 40;
__managed__ int shared_with_host = 11;

/// Appends a digit, so that the number tells the order of the kernels.
__global__ void append(int* number, int digit, unsigned delay) {
  pause_for(delay);
  *number = *number * 10 + digit;
}

__global__ void scale(int* values, int count) {
  if (const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
    values[i] *= factors[i % 4];
  }
}

__global__ void use_variables() {
  counter += factors[3];
  shared_with_host += counter;
  printf("kernel: %d %s %.2f\n", counter, "text", 1.5);
}

__global__ void answer(volatile int* mailbox) {
  while (mailbox[0] == 0) {
  }
  mailbox[1] = mailbox[0] + 1;
}

__global__ void reverse_through_shared(int* values, int count) {
  extern __shared__ int staged[];
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    staged[i] = values[i];
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
    values[i] = staged[count - 1 - i];
  }
}

__global__ void rotate_among_blocks(int* values) {
  const auto grid = cooperative_groups::this_grid();
  const int next = values[(grid.thread_rank() + blockDim.x) % grid.size()];
  grid.sync();
  values[grid.thread_rank()] = next;
}

namespace {

constexpr int kCount = 20000;
constexpr std::size_t kBytes = kCount * sizeof(int);

void print_digest(const char* what, const int* values) {
  std::vector<unsigned> seen(kCount);
  check(cudaMemcpy(seen.data(), values, kBytes, cudaMemcpyDefault));
  std::printf("%s: %08x\n", what,
              std::accumulate(seen.begin(), seen.end(), 0U,
                              [](unsigned sum, unsigned value) { return sum * 31 + value; }));
}

void scale_all(int* values, cudaStream_t stream = nullptr) {
  scale<<<(kCount + 255) / 256, 256, 0, stream>>>(values, kCount);
}

void default_stream() {
  int* number = on_device<int>(1);
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaStream_t apart = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event();
  append<<<1, 1, 0, first>>>(number, 1, 90000);
  append<<<1, 1, 0, cudaStreamLegacy>>>(number, 2, 60000);
  append<<<1, 1, 0, second>>>(number, 3, 30000);
  check(cudaEventRecord(event, second));
  check(cudaStreamDestroy(second));
  check(cudaStreamWaitEvent(apart, event));
  append<<<1, 1, 0, apart>>>(number, 4, 0);
  check(cudaDeviceSynchronize());
  std::printf("order: %d\n", fetch(number));
}

void callbacks() {
  int* number = pinned<int>(1);
  cudaStream_t stream = new_stream();
  append<<<1, 1, 0, stream>>>(number, 1, 30000);
  check(cudaLaunchHostFunc(
      stream, [](void* value) { *static_cast<int*>(value) += 5; }, number));
  append<<<1, 1, 0, stream>>>(number, 2, 0);
  check(cudaStreamAddCallback(
      stream,
      [](cudaStream_t, cudaError_t status, void* value) {
        std::printf("callback: %d, status %d\n", *static_cast<int*>(value), status);
      },
      number, 0));
  check(cudaStreamSynchronize(stream));
}

void kinds_of_memory(const std::vector<int>& input) {
  int* managed = nullptr;
  check(cudaMallocManaged(&managed, kBytes));
  std::copy(input.begin(), input.end(), managed);
  for (int round = 0; round < 2; ++round) {
    scale_all(managed);
    check(cudaDeviceSynchronize());
    managed[kCount - 1] += round + 1;
  }
  print_digest("managed", managed);
  check(cudaFree(managed));

  std::vector<int> own = input;
  int* mapped = nullptr;
  check(cudaHostRegister(own.data(), kBytes, cudaHostRegisterMapped));
  check(cudaHostGetDevicePointer(&mapped, own.data(), 0));
  scale_all(mapped);
  check(cudaDeviceSynchronize());
  check(cudaHostUnregister(own.data()));
  print_digest("registered", own.data());

  cudaStream_t stream = new_stream();
  int* pooled = nullptr;
  check(cudaMallocAsync(&pooled, kBytes, stream));
  check(cudaMemcpyAsync(pooled, own.data(), kBytes, cudaMemcpyHostToDevice, stream));
  scale_all(pooled, stream);
  check(cudaMemcpyAsync(own.data(), pooled, kBytes, cudaMemcpyDeviceToHost, stream));
  check(cudaFreeAsync(pooled, stream));
  check(cudaStreamSynchronize(stream));
  print_digest("stream-ordered", own.data());
}

void shapes_of_copies(std::vector<int> input, int* device) {
  check(cudaMemset(device, 0x11, kBytes));
  check(cudaMemcpy2D(device + 3, 400, input.data(), 120, 100, 50, cudaMemcpyHostToDevice));
  check(cudaMemset2DAsync(device + 50, 404, 0x22, 7, 90));
  check(cudaMemcpy2DAsync(device + 10000, 64, device, 400, 40, 60, cudaMemcpyDeviceToDevice));
  print_digest("2D", device);

  cudaMemcpy3DParms copy{};
  copy.srcPtr = {input.data(), 80, 80, 10};
  copy.srcPos = {4, 1, 2};
  copy.dstPtr = {device, 128, 128, 20};
  copy.dstPos = {8, 3, 1};
  copy.extent = {60, 7, 5};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));
  check(cudaMemset3D({device + 15000, 64, 64, 8}, 0x33, {10, 3, 4}));
  print_digest("3D", device);
}

void variables() {
  const int factor = 100;
  int value = 0;
  shared_with_host *= 2;
  check(cudaMemcpyToSymbol(factors, &factor, sizeof(factor), 3 * sizeof(int)));
  use_variables<<<1, 1>>>();
  check(cudaDeviceSynchronize());
  check(cudaMemcpyFromSymbol(&value, counter, sizeof(value)));
  std::printf("variables: %d %d\n", value, shared_with_host);
}

void special_launches(const std::vector<int>& input, int* device) {
  check(cudaMemcpy(device, input.data(), kBytes, cudaMemcpyDefault));
  check(cudaFuncSetAttribute(reverse_through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             kBytes));
  reverse_through_shared<<<1, 256, kBytes>>>(device, kCount);
  print_digest("dynamic shared", device);
  std::array<void*, 1> arguments{&device};
  check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(rotate_among_blocks), 20, 64,
                                    arguments.data()));
  print_digest("cooperative", device);
}

void flags() {
  volatile int* mailbox = pinned<int>(2);
  answer<<<1, 1>>>(mailbox);
  cudaStreamQuery(nullptr);
  mailbox[0] = 7;
  while (mailbox[1] == 0) {
  }
  std::printf("the host spun for %d\n", mailbox[1]);
  check(cudaDeviceSynchronize());

  mailbox[0] = 0;
  answer<<<1, 1>>>(mailbox);
  std::thread late([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds{200});
    mailbox[0] = 20;
  });
  check(cudaDeviceSynchronize());
  late.join();
  std::printf("the kernel spun for %d\n", mailbox[1]);
}

}  // namespace

int main(int argc, char** /*argv*/) {
  std::vector<int> input(kCount);
  std::iota(input.begin(), input.end(), 1);
  int* device = on_device<int>(kCount);
  default_stream();
  callbacks();
  kinds_of_memory(input);
  shapes_of_copies(input, device);
  variables();
  special_launches(input, device);
  if (argc == 1) {
    flags();
  }
  check(cudaDeviceReset());
  int value = 0;
  check(cudaMemcpyFromSymbol(&value, counter, sizeof(value)));
  std::printf("after a reset: %d\n", value);
}
