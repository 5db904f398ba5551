// Prints which calls wait for a kernel that is still running, and when freed memory is used again.
// The second argument is how many microseconds such a kernel runs, unless the host lets it go.
#include <functional>
#include <string>
#include <vector>

#include "tests/programs/checks.h"

#define WAITS(stream, ...) show_waiting(#stream, stream, #__VA_ARGS__, [&] { return __VA_ARGS__; })

struct Gate {
  int is_open;
  int is_passed;
};

__device__ int variable[4];

__global__ void hold(volatile Gate* gate, long long cycles, int* result) {
  for (const auto start = clock64(); gate->is_open == 0 && clock64() - start < cycles;) {
    __nanosleep(20000);
  }
  *result = 42;
  gate->is_passed = 1;
}

namespace {

constexpr std::size_t kLarge = 64 << 10;
constexpr std::size_t kMebibyte = 1 << 20;

volatile Gate* gate = nullptr;
int* result = nullptr;
long long patience = 0;

void close_gate(cudaStream_t stream) {
  gate->is_open = 0;
  gate->is_passed = 0;
  hold<<<1, 1, 0, stream>>>(gate, patience, result);
}

void open_gate() {
  gate->is_open = 1;
  check(cudaDeviceSynchronize());
}

void show_waiting(const char* held, cudaStream_t stream, const char* text,
                  const std::function<cudaError_t()>& call) {
  close_gate(stream);
  const cudaError_t status = call();
  std::printf("%s %s: %s, %s\n", gate->is_passed != 0 ? "waits for" : "passes", held, text,
              cudaGetErrorName(status));
  open_gate();
}

template <class T>
T* managed_memory(std::size_t count) {
  T* memory = nullptr;
  check(cudaMallocManaged(&memory, count * sizeof(T)));
  return memory;
}

void* pooled_memory(std::size_t size, cudaStream_t stream) {
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, size, stream));
  return memory;
}

void copies(cudaStream_t own, cudaStream_t legacy) {
  std::vector<char> ordinary(kLarge + 8);
  char* const pageable = ordinary.data();
  char* const device = on_device<char>(kLarge);
  char* const locked = pinned<char>(kLarge);
  char* const managed = managed_memory<char>(64);
  const std::vector<std::pair<const char*, char*>> kinds{
      {"pageable", pageable}, {"pinned", locked}, {"device", device}, {"managed", managed}};
  for (const auto& to : kinds) {
    for (const auto& from : kinds) {
      const std::string text = std::string{from.first} + " to " + to.first;
      show_waiting("legacy", legacy, ("cudaMemcpy " + text).c_str(),
                   [&] { return cudaMemcpy(to.second + 8, from.second, 4, cudaMemcpyDefault); });
      show_waiting("own", own, ("cudaMemcpyAsync " + text).c_str(), [&] {
        return cudaMemcpyAsync(to.second + 8, from.second, 4, cudaMemcpyDefault, own);
      });
    }
  }
  WAITS(own, cudaMemcpyAsync(device, pageable, 65536, cudaMemcpyDefault, own));
  WAITS(own, cudaMemcpyAsync(locked + 8, locked, 4, cudaMemcpyHostToHost, own));
  WAITS(own, cudaMemcpyAsync(locked + 8, locked, 4, cudaMemcpyDeviceToDevice, own));
  WAITS(own, cudaMemcpyAsync(locked + 8, locked, 4, cudaMemcpyHostToDevice, own));
  WAITS(own, cudaMemcpy2DAsync(locked + 64, 16, locked, 16, 4, 2, cudaMemcpyDefault, own));
  WAITS(own, cudaMemcpy2DAsync(device, 16, pageable, 16, 4, 2, cudaMemcpyDefault, own));
  WAITS(own, cudaMemcpy(pageable, device, 4, cudaMemcpyDefault));
  WAITS(legacy, cudaMemcpy(device, pageable, 0, cudaMemcpyDefault));
  WAITS(legacy, cudaMemcpy(locked, device, 4, cudaMemcpyDeviceToDevice));
  WAITS(legacy, cudaMemcpy(managed, device, 4, cudaMemcpyDeviceToDevice));
  WAITS(legacy, cudaMemcpyToSymbol(variable, pageable, 4));
  WAITS(legacy, cudaMemcpyToSymbol(variable, device, 4, 0, cudaMemcpyDeviceToDevice));
  WAITS(legacy, cudaMemcpyPeer(device + 8, 0, device, 0, 4));
  WAITS(legacy, cudaMemcpyPeer(managed, 0, device, 0, 4));
  WAITS(legacy, cudaMemset(device, 0, 4));
  WAITS(legacy, cudaMemset(locked, 0, 4));
  WAITS(legacy, cudaMemset(managed, 0, 4));
  WAITS(legacy, cudaMemset(locked, 0, 0));
  WAITS(legacy, cudaMemset2D(locked, 16, 0, 4, 2));
  WAITS(own, cudaMemsetAsync(locked, 0, 4, own));
  WAITS(own, cudaMemsetAsync(managed, 0, 4, own));
  WAITS(own, cudaMemset2DAsync(locked, 16, 0, 4, 2, own));
  WAITS(own, cudaMemset3DAsync({locked, 16, 16, 2}, 0, {4, 2, 2}, own));

  close_gate(own);
  check(cudaMemsetAsync(locked, 7, 4, own));
  const char early = locked[3];
  open_gate();
  std::printf("pinned memory holds %d, then %d\n", early, locked[3]);

  check(cudaMemset(result, 0, sizeof(int)));
  check(cudaDeviceSynchronize());
  close_gate(own);
  check(cudaMemcpyPeer(device, 0, result, 0, sizeof(int)));
  std::printf("a peer copy within one GPU sees %d\n", fetch(device));
  open_gate();
}

void other_calls(cudaStream_t own, cudaStream_t legacy) {
  std::vector<char> ordinary(8192);
  void* made = nullptr;
  cudaStream_t blocking = new_stream();
  WAITS(own, cudaMalloc(&made, 4));
  WAITS(own, cudaFree(made));
  WAITS(own, cudaFree(nullptr));
  WAITS(own, cudaMallocHost(&made, 4));
  WAITS(own, cudaFreeHost(made));
  made = managed_memory<char>(4);
  WAITS(own, cudaFree(made));
  WAITS(own, cudaHostRegister(ordinary.data(), ordinary.size(), 0));
  WAITS(own, cudaHostUnregister(ordinary.data()));
  void* pooled = pooled_memory(4, own);
  check(cudaStreamSynchronize(own));
  WAITS(own, cudaFree(pooled));
  made = on_device<char>(4);
  WAITS(own, cudaFreeAsync(made, own));
  made = managed_memory<char>(4);
  WAITS(own, cudaFreeAsync(made, own));
  WAITS(own, cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  WAITS(own, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 * kMebibyte));
  WAITS(own, cudaDeviceSetCacheConfig(cudaFuncCachePreferShared));
  WAITS(own, cudaStreamSynchronize(legacy));
  WAITS(blocking, cudaStreamSynchronize(legacy));
  WAITS(blocking, cudaStreamQuery(legacy));
  WAITS(legacy, cudaStreamSynchronize(blocking));
  WAITS(legacy, cudaStreamQuery(blocking));
  WAITS(legacy, cudaStreamSynchronize(cudaStreamPerThread));
  WAITS(blocking, cudaStreamDestroy(blocking));
}

void reuse(cudaStream_t own) {
  constexpr std::size_t kSize = 64 * kMebibyte;
  cudaStream_t other = new_stream(cudaStreamNonBlocking);
  cudaStream_t third = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event(cudaEventDisableTiming);
  const auto follow = [&](cudaStream_t earlier, cudaStream_t later) {
    check(cudaEventRecord(event, earlier));
    check(cudaStreamWaitEvent(later, event));
  };
  const auto show = [&](const char* what, cudaStream_t stream, std::size_t size,
                        const std::function<void(void*)>& free) {
    void* first = pooled_memory(kSize, own);
    close_gate(own);
    free(first);
    void* second = pooled_memory(size, stream);
    std::printf("%s: %s\n", what, first == second ? "the same address" : "another address");
    check(cudaFreeAsync(second, stream));
    open_gate();
  };
  const auto free = [&](void* memory) { check(cudaFreeAsync(memory, own)); };
  show("in the same stream", own, kSize, free);
  show("a smaller one", own, kSize / 2, free);
  show("in another stream", other, kSize, free);
  show("after an event", other, kSize, [&](void* memory) {
    free(memory);
    follow(own, other);
  });
  show("after too early an event", other, kSize, [&](void* memory) {
    follow(own, other);
    free(memory);
  });
  show("after a chain of events", third, kSize, [&](void* memory) {
    free(memory);
    follow(own, other);
    follow(other, third);
  });
}

}  // namespace

int main(int /*argc*/, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::string mode = argv[1];
  patience = std::stoll(argv[2]) * 2000;
  gate = pinned<Gate>(1);
  result = on_device<int>(1);
  cudaStream_t own = new_stream(cudaStreamNonBlocking);
  // A card waits for all work when it loads a kernel or a variable.
  close_gate(own);
  open_gate();
  check(cudaMemcpyToSymbol(variable, &patience, sizeof(patience)));
  if (mode == "copies") {
    copies(own, cudaStreamLegacy);
  } else if (mode == "others") {
    other_calls(own, cudaStreamLegacy);
  } else {
    reuse(own);
  }
}
