// Virtual memory, what processes share, and multicast. It takes a topic.
#include <array>
#include <map>
#include <vector>

#include "tests/programs/checks.h"
#include "tests/programs/driver/results.h"
#include "tests/programs/processes/team.h"

namespace {

using Handle = CUmemGenericAllocationHandle;
constexpr std::size_t kGranule = 2 << 20;

const char* name_of(cudaError_t status) { return cudaGetErrorName(status); }
using ::name_of;

template <class T = int>
T* at(CUdeviceptr address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

__global__ void count_up(int* words) { words[threadIdx.x] += static_cast<int>(threadIdx.x); }

CUmemAllocationProp on_gpu(int gpu) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, gpu};
  return properties;
}

CUmemAccessDesc for_gpu(int gpu) {
  return {{CU_MEM_LOCATION_TYPE_DEVICE, gpu}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
}

Handle block_on(int gpu) {
  const CUmemAllocationProp properties = on_gpu(gpu);
  Handle block = 0;
  check(cuMemCreate(&block, kGranule, &properties, 0));
  return block;
}

CUdeviceptr mapped_for(int gpu, const std::vector<Handle>& blocks) {
  CUdeviceptr start = 0;
  check(cuMemAddressReserve(&start, blocks.size() * kGranule, 0, 0, 0));
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    check(cuMemMap(start + index * kGranule, kGranule, 0, blocks[index], 0));
  }
  const CUmemAccessDesc access = for_gpu(gpu);
  check(cuMemSetAccess(start, blocks.size() * kGranule, &access, 1));
  return start;
}

void rules() {
  check(cudaFree(nullptr));
  CUmemAllocationProp properties = on_gpu(0);
  const CUmemAccessDesc access = for_gpu(0);
  std::size_t size = 0;
  Handle block = 0;
  CUdeviceptr start = 0;
  unsigned long long rights = 9;
  SHOW(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  VALUE(size);
  SHOW(cuMemCreate(&block, 0, &properties, 0));
  SHOW(cuMemCreate(&block, 4096, &properties, 0));
  SHOW(cuMemCreate(&block, kGranule << 17, &properties, 0));
  SHOW(cuMemCreate(&block, 2 * kGranule, &properties, 0));
  SHOW(cuMemAddressReserve(&start, 100, 0, 0, 0));
  SHOW(cuMemAddressReserve(&start, kGranule, 3, 0, 0));
  SHOW(cuMemAddressReserve(&start, 4 * kGranule, 0, 0, 0));
  SHOW(cuMemMap(start + 4096, 2 * kGranule, 0, block, 0));
  SHOW(cuMemMap(start, 3 * kGranule, 0, block, 0));
  SHOW(cuMemSetAccess(start, 2 * kGranule, &access, 1));
  SHOW(cuMemMap(start, 2 * kGranule, 0, block, 0));
  SHOW(cuMemMap(start + kGranule, 2 * kGranule, 0, block, 0));
  SHOW(cuMemGetAccess(&rights, &access.location, start));
  VALUE(rights);
  SHOW(cuMemSetAccess(start, 2 * kGranule, &access, 1));
  SHOW(cuMemGetAccess(&rights, &access.location, start));
  VALUE(rights);

  CUdeviceptr base = 0;
  Handle again = 0;
  cudaPointerAttributes attributes{};
  cudaIpcMemHandle_t legacy;
  SHOW(cuMemGetAddressRange(&base, &size, start + kGranule));
  VALUE(base == start);
  VALUE(size);
  SHOW(cudaPointerGetAttributes(&attributes, at(start)));
  VALUE(attributes.type);
  SHOW(cudaIpcGetMemHandle(&legacy, at(start)));
  SHOW(cuMemRetainAllocationHandle(&again, at(start + 64)));
  VALUE(again == block);
  SHOW(cuMemGetAllocationPropertiesFromHandle(&properties, block));
  VALUE(properties.requestedHandleTypes);
  SHOW(cuMemRelease(again));
  SHOW(cuMemRelease(block));
  SHOW(cuMemsetD32(start, 7, 2 * kGranule / 4));
  VALUE(word_at(start + kGranule));
  SHOW(cuMemcpyDtoH(&size, start + 2 * kGranule, 4));
  SHOW(cuMemAddressFree(start, 4 * kGranule));
  SHOW(cuMemUnmap(start, kGranule));
  SHOW(cuMemUnmap(start, 2 * kGranule));
  SHOW(cuMemAddressFree(start, kGranule));
  SHOW(cuMemAddressFree(start, 4 * kGranule));

  // Two blocks side by side, and the same two the other way round.
  const std::vector blocks{block_on(0), block_on(0)};
  const CUdeviceptr seam = mapped_for(0, blocks) + kGranule;
  const CUdeviceptr swapped = mapped_for(0, {blocks[1], blocks[0]});
  std::array<int, 32> words{};
  words.fill(100);
  SHOW(cuMemcpyHtoD(seam - 64, words.data(), sizeof(words)));
  count_up<<<1, 32>>>(at(seam - 64));
  VALUE(word_at(swapped));
  VALUE(word_at(swapped + 2 * kGranule - 4));
  SHOW(cuMemsetD2D32(seam - 64, 32, 5, 2, 4));
  SHOW(cuMemcpyDtoH(words.data(), seam - 64, sizeof(words)));
  VALUE(words[9] + words[10] + words[17] + words[31]);
  SHOW(cuMemUnmap(swapped, 2 * kGranule));
  count_up<<<1, 32>>>(at(swapped));
  SHOW(cudaDeviceSynchronize());
}

void handles() {
  struct Offer {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t event;
  };
  auto& offer = shared_by_all<Offer>();
  Team team(2);
  team.run([&](int rank) {
    constexpr unsigned kLazily = cudaIpcMemLazyEnablePeerAccess;
    void* opened = nullptr;
    cudaEvent_t event = nullptr;
    if (rank == 0) {
      int* const words = on_device<int>(1 << 20);
      SHOW(cudaIpcGetMemHandle(&offer.memory, &offer));
      SHOW(cudaIpcGetMemHandle(&offer.memory, pinned<int>(1)));
      SHOW(cudaIpcGetMemHandle(&offer.memory, words));
      SHOW(cudaIpcOpenMemHandle(&opened, offer.memory, kLazily));
      SHOW(cudaIpcCloseMemHandle(words));
      SHOW(cudaIpcGetEventHandle(&offer.event, new_event(cudaEventDisableTiming)));
      SHOW(cudaIpcGetEventHandle(&offer.event,
                                 new_event(cudaEventDisableTiming | cudaEventInterprocess)));
      SHOW(cudaIpcOpenEventHandle(&event, offer.event));
      check(cudaDeviceSynchronize());
      team.meet();
      team.meet();
      VALUE(fetch(words + 5));
      return;
    }
    team.meet();
    void* twice = nullptr;
    SHOW(cudaIpcOpenMemHandle(&opened, offer.memory, 0));
    SHOW(cudaIpcOpenMemHandle(&opened, cudaIpcMemHandle_t{}, kLazily));
    SHOW(cudaIpcOpenMemHandle(&opened, offer.memory, kLazily));
    SHOW(cudaIpcOpenMemHandle(&twice, offer.memory, kLazily));
    VALUE(opened == twice);
    SHOW(cudaIpcOpenEventHandle(&event, offer.event));
    SHOW(cudaEventQuery(event));
    SHOW(cudaIpcCloseMemHandle(twice));
    count_up<<<1, 32>>>(static_cast<int*>(opened));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaIpcCloseMemHandle(opened));
    SHOW(cudaIpcCloseMemHandle(opened));
    team.meet();
  });
}

/// The child gets the file by inheriting it.
void files(const char* program) {
  check(cudaFree(nullptr));
  const Handle block = block_on(0);
  const CUdeviceptr start = mapped_for(0, {block});
  int file = -1;
  check(cuMemsetD32(start, 30, 32));
  check(cudaDeviceSynchronize());
  SHOW(cuMemExportToShareableHandle(&file, block, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  std::fflush(stdout);
  dup2(file, STDIN_FILENO);
  VALUE(std::system((std::string{program} + " import").c_str()));
  VALUE(word_at(start + 12));
}

void import_file() {
  Handle block = 0;
  check(cudaFree(nullptr));
  const auto file = static_cast<CUdeviceptr>(dup(STDIN_FILENO));
  SHOW(cuMemImportFromShareableHandle(&block, at(file), CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  count_up<<<1, 32>>>(at(mapped_for(0, {block})));
  SHOW(cudaDeviceSynchronize());
}

struct Words {
  float4 singles[32];
  unsigned halves;
  int least;
  unsigned arrivals;
};

__global__ void start_words(Words* own, int gpu) {
  const auto value = static_cast<float>((gpu + 1) * threadIdx.x);
  own->singles[threadIdx.x] = {value, 1, 1e-40F, -value};
  // The halves 2048 and 1, whose sum is 2048.
  own->halves = gpu == 0 ? 0x6800 : 0x3c00;
  own->least = 1 - gpu;
  own->arrivals = 0;
}

/// Each GPU sums a quarter of the singles for all.
// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes to it.
__global__ void join_words(Words* all, int gpu, int* answers) {
  float4 sum;
  float4* const place = &all->singles[8 * gpu + threadIdx.x];
  asm volatile("multimem.ld_reduce.relaxed.sys.global.add.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(sum.x), "=f"(sum.y), "=f"(sum.z), "=f"(sum.w)
               : "l"(place));
  asm volatile("multimem.st.relaxed.sys.global.v4.f32 [%4], {%0, %1, %2, %3};" ::"f"(sum.x),
               "f"(sum.y), "f"(sum.z), "f"(sum.w), "l"(place));
  asm volatile("multimem.red.release.sys.global.add.u32 [%0], 1;" ::"l"(&all->arrivals));
  asm volatile("multimem.ld_reduce.relaxed.sys.global.add.f16x2 %0, [%1];"
               : "=r"(answers[0])
               : "l"(&all->halves));
  asm volatile("multimem.ld_reduce.relaxed.sys.global.add.acc::f32.f16x2 %0, [%1];"
               : "=r"(answers[1])
               : "l"(&all->halves));
  asm volatile("multimem.ld_reduce.relaxed.sys.global.min.s32 %0, [%1];"
               : "=r"(answers[2])
               : "l"(&all->least));
}

void multicast(bool uses_own_memory) {
  constexpr int kGpus = 4;
  check(cudaFree(nullptr));
  const CUmulticastObjectProp properties{kGpus, kGranule, 0, 0};
  Handle object = 0;
  check(cuMulticastCreate(&object, &properties));
  std::array<Words*, kGpus> own{};
  for (int gpu = 0; gpu < kGpus; ++gpu) {
    check(cuMulticastAddDevice(object, gpu));
  }
  for (int gpu = 0; gpu < kGpus; ++gpu) {
    check(cudaSetDevice(gpu));
    on_device<char>(1 + 5000 * gpu);  // So that the blocks lie at different offsets.
    const Handle block = block_on(gpu);
    check(cuMulticastBindMem(object, 0, block, 0, kGranule, 0));
    own[gpu] = at<Words>(mapped_for(gpu, {block}));
    start_words<<<1, 32>>>(own[gpu], gpu);
    check(cudaDeviceSynchronize());
  }
  int* const answers = pinned<int>(3);
  for (int gpu = 0; gpu < kGpus; ++gpu) {
    check(cudaSetDevice(gpu));
    join_words<<<1, 8>>>(uses_own_memory ? own[gpu] : at<Words>(mapped_for(gpu, {object})), gpu,
                         answers);
    check(cudaDeviceSynchronize());
  }
  for (int gpu = 0; gpu < kGpus; ++gpu) {
    const Words words = fetch(own[gpu]);
    const float4 sum = words.singles[31 - 9 * gpu];
    std::printf("%g %g %.2g %g, %u\n", sum.x, sum.y, sum.z, sum.w, words.arrivals);
  }
  std::printf("%#x %#x %d\n", answers[0], answers[1], answers[2]);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes to it.
__global__ void store_in_all(int* all, int value) {
  asm volatile("multimem.st.relaxed.sys.global.u32 [%0], %1;" ::"l"(all), "r"(value));
}

/// A child binds its memory and drops its handle. Once it has ended, that memory is its parent's.
void binder(const char* program) {
  check(cudaFree(nullptr));
  const CUmulticastObjectProp properties{2, kGranule, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0};
  Handle object = 0;
  int file = -1;
  check(cuMulticastCreate(&object, &properties));
  check(cuMulticastAddDevice(object, 0));
  check(cuMulticastAddDevice(object, 1));
  check(cuMulticastBindMem(object, 0, block_on(0), 0, kGranule, 0));
  check(cuMemExportToShareableHandle(&file, object, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  int* const all = at(mapped_for(0, {object}));
  dup2(file, STDIN_FILENO);
  std::FILE* const child = popen((std::string{program} + " bind").c_str(), "r");
  std::fgetc(child);
  store_in_all<<<1, 1>>>(all, 5);
  check(cudaDeviceSynchronize());
  const int seen = std::fgetc(child);
  pclose(child);
  const CUdeviceptr heir = mapped_for(0, {block_on(1)});
  check(cuMemsetD32(heir, 0, 1));
  store_in_all<<<1, 1>>>(all, 6);
  std::printf("%d %d", seen, word_at(heir));
}

__global__ void await_word(const volatile int* word) {
  while (*word == 0) {
  }
}

void bind_and_let_go() {
  Handle object = 0;
  check(cudaSetDevice(1));
  const auto file = static_cast<CUdeviceptr>(dup(STDIN_FILENO));
  check(
      cuMemImportFromShareableHandle(&object, at(file), CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  const Handle block = block_on(1);
  check(cuMulticastBindMem(object, 0, block, 0, kGranule, 0));
  check(cuMemRelease(object));
  int* const word = at(mapped_for(1, {block}));
  std::putchar(0);
  std::fflush(stdout);
  await_word<<<1, 1>>>(word);
  std::putchar(fetch(word));
}

}  // namespace

int main(int count, char** words) {
  const std::map<std::string, std::function<void()>> topics{
      {"rules", rules},
      {"handles", handles},
      {"files", [&] { files(words[0]); }},
      {"import", import_file},
      {"binder", [&] { binder(words[0]); }},
      {"bind", bind_and_let_go},
      {"multicast", [] { multicast(false); }},
      {"not-multicast", [] { multicast(true); }}};
  const auto topic = topics.find(count == 2 ? words[1] : "");
  if (topic == topics.end()) {
    return 2;
  }
  topic->second();
}
