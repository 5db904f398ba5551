// The runtime together with the driver API, and with NVML. It takes a topic.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>

#include "tests/programs/checks.h"
#include "tests/programs/driver/results.h"

namespace {

std::string code;

const char* name_of(cudaError_t status) { return cudaGetErrorName(status); }
using ::name_of;

__global__ void put(int* word, int value) { *word = value; }

__global__ void churn(float* sums) {
  float sum = sums[threadIdx.x];
  for (int step = 0; step < 2000; ++step) {
    sum = sum * 0.999F + static_cast<float>(step ^ threadIdx.x);
  }
  sums[threadIdx.x] = sum;
}

void together() {
  int* word = on_device<int>(8);
  CUcontext primary = nullptr;
  CUcontext own = nullptr;
  CUcontext seen = nullptr;
  CUdeviceptr memory = 0;
  SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
  VALUE(current() == primary);
  SHOW(cuDevicePrimaryCtxRelease(0));
  SHOW(cuMemAlloc(&memory, 0));
  SHOW(cudaGetLastError());

  cudaFunction_t function = nullptr;
  SHOW(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(together)));
  SHOW(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(put)));
  void* launch = nullptr;
  auto lookup = cudaDriverEntryPointSuccess;
  const auto look_up = [&](const char* name, unsigned version) {
#if CUDART_VERSION >= 12050
    return cudaGetDriverEntryPointByVersion(name, &launch, version, cudaEnableDefault, &lookup);
#else
    return version != 0 ? cudaGetDriverEntryPoint(name, &launch, cudaEnableDefault, &lookup)
                        : cudaSuccess;
#endif
  };
  SHOW(look_up("cuNothing", 12000));
  VALUE(lookup);
  SHOW(look_up("cuGraphicsMapResources", 12000));
  VALUE(lookup);
  SHOW(look_up("cuLaunchKernel", 4000));
  int value = 5;
  std::array<void*, 2> arguments{&word, &value};
  const auto launch_kernel = reinterpret_cast<decltype(&cuLaunchKernel)>(launch);
  SHOW(launch_kernel(function, 1, 1, 1, 1, 1, 1, 0, new_stream(), arguments.data(), nullptr));
  VALUE(fetch(word));

  const std::string ptx = contents_of(code + ".ptx");
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
#if CUDART_VERSION >= 12080
  check(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
#else
  check(cuLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
#endif
  check(cuLibraryGetKernel(&kernel, library, "scale"));
  char step = 1;
  long long base = 10;
  std::array<void*, 3> of_scale{&word, &step, &base};
  check(cudaLaunchKernel(reinterpret_cast<void*>(kernel), 1, 8, of_scale.data()));
  VALUE(fetch(word + 7));
  check(cuLibraryUnload(library));

  check(create_context(&own, 0, 0));
  int* other = on_device<int>(1);
  put<<<1, 1>>>(other, 6);
  VALUE(fetch(other));
  check(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT,
                              reinterpret_cast<CUdeviceptr>(other)));
  VALUE(seen == own && current() == own);
  check(cudaSetDevice(0));
  VALUE(current() == primary);
  SHOW(cuCtxDestroy(own));
  SHOW(cuCtxPopCurrent(nullptr));
  SHOW(cuCtxPopCurrent(nullptr));
  VALUE(current() == nullptr);
  check(cudaFree(nullptr));
  VALUE(current() == primary);
  check(cudaDeviceReset());
  SHOW(cuMemAlloc(&memory, 4));
  check(cudaFree(nullptr));
  SHOW(cuMemAlloc(&memory, 4));
}

/// Toolkits need not have NVML's header.
template <class Result = int, class... Arguments>
Result nvml(const std::string& name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library, ("nvml" + name).c_str()))(
      arguments...);
}

void* card_at(unsigned index) {
  void* card = nullptr;
  nvml("DeviceGetHandleByIndex_v2", index, &card);
  return card;
}

template <class Number = unsigned>
Number asked(const char* name, void* card) {
  Number number{};
  const int result = nvml(std::string{"DeviceGet"} + name, card, &number);
  if (result != 0) {
    std::printf("%s: %d\n", name, result);
  }
  return number;
}

struct PciInfo {
  std::array<char, 16> address;
  unsigned domain, bus, device, model, subsystem;
  std::array<char, 32> long_address;
};

struct Field {
  unsigned id, link;
  std::int64_t time, latency;
  int type, result;
  std::uint64_t value;
};

Field field_of(void* card, unsigned id, unsigned link = 0) {
  Field field{id, link};
  nvml("DeviceGetFieldValues", card, 1, &field);
  return field;
}

/// What holds for any Hopper card that has no NVLink in use.
void management() {
  unsigned number = 0;
  void* card = nullptr;
  std::array<char, 96> text{};
  VALUE(nvml("DeviceGetCount_v2", &number));
  VALUE(nvml("Shutdown"));
  VALUE(nvml("Init_v2"));
  VALUE(nvml("Init_v2"));
  VALUE(nvml("Shutdown"));
  VALUE(nvml("DeviceGetCount_v2", nullptr));
  VALUE(nvml("DeviceGetHandleByIndex_v2", 99, &card));
  VALUE(nvml("DeviceGetHandleByPciBusId_v2", "0000:fe:1e.0", &card));
  VALUE(nvml("DeviceGetHandleByPciBusId_v2", "nonsense", &card));
  VALUE(nvml("DeviceGetHandleByUUID", "GPU-00000000-0000-0000-0000-000000000000", &card));
  VALUE(nvml("DeviceGetIndex", nullptr, &number));
  check(cudaDeviceGetPCIBusId(text.data(), text.size(), 0));
  VALUE(nvml("DeviceGetHandleByPciBusId_v2", text.data(), &card));
  const auto place = asked<PciInfo>("PciInfo_v3", card);
  VALUE(strcasecmp(place.address.data(), text.data()));
  VALUE(strcasecmp(&place.long_address[4], text.data()));
  VALUE(place.model & 0xffff);
  VALUE(nvml("DeviceGetName", card, text.data(), 3));
  VALUE(nvml("DeviceGetUUID", card, text.data(), 96));
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  VALUE(std::strlen(text.data()));
  VALUE(std::strtoul(&text[38], nullptr, 16) ==
        static_cast<unsigned char>(properties.uuid.bytes[15]));
  void* same = nullptr;
  VALUE(nvml("DeviceGetHandleByUUID", text.data(), &same));
  VALUE(same == card);
  VALUE(asked("Architecture", card));
  VALUE(asked("MaxPcieLinkGeneration", card));
  VALUE(asked("MaxPcieLinkWidth", card));
  VALUE(asked("PcieLinkMaxSpeed", card));
  VALUE(nvml("DeviceGetClockInfo", card, 9, &number));
  VALUE(nvml("DeviceGetNvLinkState", card, 18, &number));
  for (const unsigned id : {83, 90, 91, 147, 165, 166, 186}) {
    std::printf("field %u: %d\n", id, field_of(card, id).result);
  }
  VALUE(field_of(card, 83).type);
  VALUE(field_of(card, 186).type);
  VALUE(nvml("DeviceGetNvLinkVersion", card, 0, &number));
  VALUE(nvml("DeviceGetNvLinkRemoteDeviceType", card, 0, &number));
  VALUE(nvml("DeviceGetNvLinkCapability", card, 0, 0, &number));
  VALUE(nvml("DeviceGetP2PStatus", card, card, 0, &number));
  VALUE(number);
  std::array<std::uint64_t, 5> memory{};
  VALUE(nvml("DeviceGetMemoryInfo", card, memory.data()));
  VALUE(memory[0] == memory[1] + memory[2]);
  for (const int result : {0, 1, 2, 3, 6, 7, 25, 999}) {
    std::puts(nvml<const char*>("ErrorString", result));
  }
}

/// Found as NCCL does.
std::string class_in_sys(std::string address) {
  for (char& digit : address) {
    digit = static_cast<char>(std::tolower(digit));
  }
  const std::string path = "/sys/class/pci_bus/" + address.substr(0, 7) + "/../../" + address;
  const std::unique_ptr<char, void (*)(void*)> folder{realpath(path.c_str(), nullptr), std::free};
  return folder ? contents_of(folder.get() + std::string{"/class"}) : "";
}

/// It then forks, and the child uses CUDA.
void topology() {
  unsigned count = 0;
  nvml("Init_v2");
  nvml("DeviceGetCount_v2", &count);
  void* card = card_at(0);
  std::printf("%u GPUs, PCIe %u x%u\n", count, asked("CurrPcieLinkGeneration", card),
              asked("CurrPcieLinkWidth", card));
  std::map<std::string, int> ends;
  PciInfo end{};
  end.long_address.back() = '#';
  for (unsigned link = 0; nvml("DeviceGetNvLinkRemotePciInfo_v2", card, link, &end) == 0; ++link) {
    void* peer = nullptr;
    const bool is_gpu = nvml("DeviceGetHandleByPciBusId_v2", end.address.data(), &peer) == 0;
    if (is_gpu != (class_in_sys(end.address.data()) == "0x030200\n")) {
      std::printf("/sys is wrong about %s\n", end.address.data());
    }
    ++ends[is_gpu ? "gpu" + std::to_string(asked("Index", peer)) : "a switch"];
  }
  if (end.long_address.back() != '#') {
    std::printf("NVML has written beyond an address, where NCCL's structure has ended\n");
  }
  for (const auto& [name, links] : ends) {
    std::printf("%d to %s\n", links, name.c_str());
  }
  for (unsigned index = 1; index < count; ++index) {
    std::array<unsigned, 3> answers{};
    nvml("DeviceGetP2PStatus", card, card_at(index), 0, answers.data());
    nvml("DeviceGetP2PStatus", card, card_at(index), 2, &answers[1]);
    nvml("DeviceGetTopologyCommonAncestor", card, card_at(index), &answers[2]);
    std::printf("gpu%u: %u %u %u\n", index, answers[0], answers[1], answers[2]);
  }
  std::fflush(stdout);
  if (fork() == 0) {
    SHOW(cudaFree(nullptr));
  } else {
    wait(nullptr);
  }
}

void energy() {
  nvml("Init_v2");
  void* card = card_at(0);
  auto* sums = on_device<float>(256);
  check(cudaDeviceSynchronize());
  asked("PowerUsage", card);
  usleep(20000);
  check(cudaDeviceSynchronize());
  const unsigned idle = asked("PowerUsage", card);
  churn<<<16, 256>>>(sums);
  check(cudaDeviceSynchronize());
  const unsigned busy = asked("PowerUsage", card);
  const auto before = asked<std::array<std::uint64_t, 3>>("MemoryInfo", card);
  on_device<char>(1 << 16);
  const auto after = asked<std::array<std::uint64_t, 3>>("MemoryInfo", card);
  std::printf("%u %u %llu %lu\n", idle, busy,
              asked<unsigned long long>("TotalEnergyConsumption", card), after[2] - before[2]);
}

void opening() {
  for (const char* file : {"libcuda.so.1", "libcuda.so", "/usr/lib64/libcuda.so.580"}) {
    VALUE(dlsym(dlopen(file, RTLD_NOW), "cuInit") == reinterpret_cast<void*>(cuInit));
  }
  VALUE(dlopen("libnvidia-ml.so", RTLD_NOW) != nullptr);
  nvml("Init_v2");
  VALUE(nvml("DeviceGetFanSpeed", card_at(0), nullptr));
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> topics{{"together", together},
                                                 {"management", management},
                                                 {"topology", topology},
                                                 {"energy", energy},
                                                 {"opening", opening}};
  const std::string self = argv[0];
  code = self.substr(0, self.rfind('/')) + "/loaded";
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  topics.at(argv[1])();
}
