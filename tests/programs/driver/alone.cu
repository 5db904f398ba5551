// Right and wrong calls of the driver API, without the runtime. It takes a topic.
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <numeric>
#include <thread>
#include <vector>

#include "tests/programs/driver/results.h"

namespace {

std::string code;  // The path of the device code, without its extension.

CUcontext start() {
  CUcontext context = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  return context;
}

CUmodule cubin() {
  CUmodule module = nullptr;
  check(cuModuleLoad(&module, (code + ".cubin").c_str()));
  return module;
}

CUfunction function_in(CUmodule module, const char* name) {
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module, name));
  return function;
}

struct ScaleArguments {
  CUdeviceptr words = zeroed(4096);
  char step = 2;
  long long base = 100;
  std::array<void*, 3> list{&words, &step, &base};
};

int scaled_by(CUfunction function) {
  ScaleArguments arguments;
  check(cuLaunchKernel(function, 1, 1, 1, 8, 1, 1, 0, nullptr, arguments.list.data(), nullptr));
  return word_at(arguments.words + 28);
}

void beginning() {
  int number = 0;
  CUcontext context = nullptr;
  CUdeviceptr memory = 0;
  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  std::array<char, 64> text{};
  SHOW(cuDriverGetVersion(&number));
  SHOW(cuDriverGetVersion(nullptr));
  SHOW(cuDeviceGetCount(&number));
  SHOW(cuCtxGetCurrent(&context));
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&number, 99));
  SHOW(cuDeviceGet(nullptr, 0));
  SHOW(cuDeviceGetName(text.data(), 4, 0));
  VALUE(std::strlen(text.data()));
  SHOW(cuDeviceGetName(text.data(), 64, -1));
  SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
  SHOW(cuDeviceGetAttribute(&number, CUdevice_attribute{}, 0));
  VALUE(current() == nullptr);
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuMemFree(0));
  SHOW(cuCtxGetDevice(&number));
  SHOW(cuCtxSynchronize());
  SHOW(cuStreamCreate(&stream, 0));
  SHOW(cuStreamSynchronize(nullptr));
  SHOW(cuGraphCreate(&graph, 0));
  SHOW(cuCtxPopCurrent(&context));
  SHOW(cuCtxSetCurrent(nullptr));
  VALUE(current() == nullptr);
}

void texts() {
  for (const int result :
       {0,   1,   2,   3,   4,   9,   46,  100, 101, 200, 201, 209, 215, 217, 218, 222, 301,
        304, 400, 401, 500, 600, 700, 701, 702, 704, 705, 709, 710, 712, 713, 715, 716, 719,
        720, 800, 801, 900, 901, 902, 903, 904, 905, 906, 907, 908, 910, 912, 999}) {
    const char* name = nullptr;
    const char* text = nullptr;
    const CUresult found = cuGetErrorName(static_cast<CUresult>(result), &name);
    cuGetErrorString(static_cast<CUresult>(result), &text);
    std::printf("%d: %d %s: %s\n", result, found, name != nullptr ? name : "-",
                text != nullptr ? text : "-");
  }
}

void* entry_point(const char* name, int version, cuuint64_t flags = 0) {
  void* function = nullptr;
  auto lookup = CU_GET_PROC_ADDRESS_SUCCESS;
  const CUresult result = cuGetProcAddress(name, &function, version, flags, &lookup);
  std::printf("%s %d %d: %s %d %s\n", name, version, static_cast<int>(flags), name_of(result),
              result == CUDA_SUCCESS ? lookup : 0, function != nullptr ? "found" : "null");
  return function;
}

void entries() {
  constexpr int kPerThread = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  const auto compare = [](const char* name, int first, int second, int flags = 0) {
    void* const one = entry_point(name, first);
    std::puts(one == entry_point(name, second, flags) ? "the same" : "another");
  };
  compare("cuMemAlloc", 3020, 12000);
  compare("cuMemAlloc", 3010, 12000);
  compare("cuCtxCreate", 11030, 11040);
  compare("cuCtxCreate", 11040, 12040);
  compare("cuCtxCreate", 12040, 12050);
  compare("cuGraphInstantiate", 11000, 12000);
  compare("cuLaunchKernel", 12000, 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM);
  compare("cuLaunchKernel", 12000, 12000, kPerThread);
  compare("cuMemcpyHtoD", 12000, 12000, kPerThread);
  compare("cuMemAlloc", 12000, 12000, kPerThread);
  entry_point("cuLaunchKernelEx", 11000);
  entry_point("cuMemAlloc_v2", 12000);
  entry_point("cuNothing", 12000);
  entry_point("cuGreenCtxCreate", 12040);
  entry_point("cuInit", 99000);
  entry_point("cuInit", 12000, 4);
  SHOW(reinterpret_cast<CUresult (*)(unsigned)>(entry_point("cuInit", 2000))(0));
}

int is_primary_active() {
  unsigned flags = 0;
  int is_active = 0;
  check(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  return is_active;
}

void contexts() {
  check(cuInit(0));
  CUcontext primary = nullptr;
  CUcontext first = nullptr;
  CUcontext second = nullptr;
  CUcontext seen = nullptr;
  CUdeviceptr memory = 0;
  CUstream stream = nullptr;
  unsigned number = 0;
  VALUE(is_primary_active());
  SHOW(cuDevicePrimaryCtxRelease(0));
  SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  SHOW(cuDevicePrimaryCtxRetain(&primary, 0));
  VALUE(is_primary_active());
  VALUE(current() == nullptr);
  int is_active = 0;
  check(cuDevicePrimaryCtxGetState(0, &number, &is_active));
  VALUE(number);
  SHOW(cuCtxPushCurrent(nullptr));
  SHOW(cuCtxPushCurrent(primary));
  SHOW(cuCtxGetFlags(&number));
  VALUE(number);
  SHOW(cuCtxGetApiVersion(primary, &number));
  VALUE(number);
  const CUdeviceptr of_primary = zeroed(4);
  SHOW(create_context(&first, 3, 0));
  SHOW(create_context(&first, 0, 99));
  SHOW(create_context(&first, CU_CTX_SCHED_YIELD, 0));
  SHOW(cuCtxGetFlags(&number));
  VALUE(number);
  const CUdeviceptr of_first = zeroed(4);
  check(cuStreamCreate(&stream, 0));
  SHOW(create_context(&second, 0, 0));
  VALUE(current() == second);
  std::thread([] { VALUE(current() == nullptr); }).join();
  SHOW(cuStreamGetCtx(stream, &seen));
  VALUE(seen == first);
  SHOW(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT, of_primary));
  VALUE(seen == primary);
  SHOW(cuCtxPopCurrent(&seen));
  VALUE(seen == second && current() == first);
  SHOW(cuCtxDestroy(first));
  VALUE(current() == primary);
  SHOW(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT, of_first));
  VALUE(word_at(of_primary));
  SHOW(cuCtxSetCurrent(second));
  std::thread([&] { SHOW(cuCtxDestroy(second)); }).join();
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuCtxSetCurrent(primary));
  SHOW(cuCtxDestroy(nullptr));
  SHOW(cuCtxDestroy(primary));
  SHOW(cuDevicePrimaryCtxReset(0));
  VALUE(is_primary_active());
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuDevicePrimaryCtxRetain(&seen, 0));
  VALUE(seen == primary);
  SHOW(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT, of_primary));
  SHOW(cuDevicePrimaryCtxRelease(0));
  VALUE(is_primary_active());
  SHOW(cuDevicePrimaryCtxRelease(0));
  VALUE(is_primary_active());
  SHOW(cuCtxSetCurrent(nullptr));
  VALUE(current() == nullptr);
}

void modules() {
  start();
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  CUdeviceptr variable = 0;
  std::size_t size = 0;
  for (const char* extension : {".cubin", ".fatbin", ".ptx"}) {
    std::string image = contents_of(code + extension);
    SHOW(cuModuleLoadData(&module, image.data()));
    image.assign(image.size(), '?');
    VALUE(scaled_by(function_in(module, "scale")));
    SHOW(cuModuleGetGlobal(&variable, &size, module, "factor"));
    check(cuMemsetD32(variable, 5, size / 4));
    VALUE(scaled_by(function_in(module, "scale")));
    SHOW(cuModuleGetGlobal(&variable, nullptr, module, "counter"));
    VALUE(word_at(variable));
    SHOW(cuModuleUnload(module));
  }
  SHOW(cuModuleLoad(&module, "no such file"));
  SHOW(cuModuleLoadData(&module, nullptr));
  SHOW(cuModuleLoadData(&module, "neither code nor text of any use to a GPU, however long it is"));
  module = cubin();
  SHOW(cuModuleGetFunction(&function, module, "counter"));
  SHOW(cuModuleGetFunction(&function, module, nullptr));
  SHOW(cuModuleGetFunction(&function, nullptr, "scale"));
  SHOW(cuModuleGetGlobal(&variable, &size, module, "nothing"));
  SHOW(cuModuleGetGlobal(nullptr, nullptr, module, "counter"));
  unsigned count = 0;
  SHOW(cuModuleGetFunctionCount(&count, module));
  VALUE(count);
  function = function_in(module, "take_first");
  VALUE(function == function_in(module, "take_first"));
  CUmodule owner = nullptr;
  const char* name = nullptr;
  check(cuFuncGetModule(&owner, function));
  check(cuFuncGetName(&name, function));
  std::printf("%s %d\n", name, static_cast<int>(owner == module));
  for (const int attribute : {0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 14, 15, 30}) {
    int value = 0;
    const CUresult result =
        cuFuncGetAttribute(&value, static_cast<CUfunction_attribute>(attribute), function);
    std::printf("attribute %d: %s %d\n", attribute, name_of(result), value);
  }
  SHOW(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS, 8));
  SHOW(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100000));
  for (const int limit : {0, 100, 200}) {
    int blocks = 0;
    int threads = 0;
    const auto shared = [](int block) { return static_cast<std::size_t>(block) * 200; };
    check(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, nullptr, 0, limit));
    std::printf("%d blocks of %d, or ", blocks, threads);
    check(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, function, shared, 0, limit));
    std::printf("%d of %d\n", blocks, threads);
  }
}

void libraries() {
  check(cuInit(0));
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  CUmodule module = nullptr;
  CUdeviceptr variable = 0;
  std::size_t size = 0;
  int value = 0;
  const std::string file = code + ".fatbin";
  SHOW(cuLibraryLoadFromFile(&library, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "nothing"));
  SHOW(cuLibraryGetKernel(&kernel, library, "scale"));
  SHOW(cuKernelGetFunction(&function, kernel));
  SHOW(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, kernel, 0));
  VALUE(current() == nullptr);
  start();
  SHOW(cuKernelGetFunction(&function, kernel));
  check(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function));
  VALUE(value);
  VALUE(scaled_by(function));
  VALUE(scaled_by(reinterpret_cast<CUfunction>(kernel)));
  SHOW(cuLibraryGetManaged(&variable, &size, library, "counter"));
  SHOW(cuLibraryGetManaged(&variable, &size, library, "shared_total"));
  VALUE(word_at(variable));
  SHOW(cuLibraryGetGlobal(&variable, &size, library, "counter"));
  VALUE(word_at(variable));
  SHOW(cuLibraryGetModule(&module, library));
  VALUE(function_in(module, "scale") == function);
  SHOW(cuModuleUnload(module));
  SHOW(cuLibraryUnload(library));
}

std::string ptx_of(const std::string& body, const std::string& version = "8.0",
                   const std::string& target = "sm_80") {
  return ".version " + version + "\n.target " + target + "\n.address_size 64\n" + body;
}

void compiling() {
  start();
  CUmodule module = nullptr;
  std::array<char, 1000> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{};
  const auto clear_log = [&] {
    log = {};
    values[0] = log.data();
    const std::size_t room = log.size();
    std::memcpy(&values[1], &room, sizeof(room));
  };
  const auto load = [&](const std::string& ptx) {
    clear_log();
    return cuModuleLoadDataEx(&module, ptx.c_str(), 2, options.data(), values.data());
  };
  const std::string empty = ".visible .entry nothing() { ret; }\n";
  SHOW(load(ptx_of(empty)));
  VALUE(reinterpret_cast<std::size_t>(values[1]));
  SHOW(load(ptx_of(".visible .entry wrong() { mov.u32 %r1, 0; }\n")));
  VALUE(std::strstr(log.data(), "line 4") != nullptr);
  VALUE(reinterpret_cast<std::size_t>(values[1]) - std::strlen(log.data()));
  SHOW(load(ptx_of(empty, "99.9")));
  SHOW(load(ptx_of(empty, "8.0", "sm_90a")));

  const std::string callee =
      ptx_of(".visible .func (.reg .b32 out) twice(.reg .b32 in) { add.s32 out, in, in; ret; }\n");
  const std::string caller = ptx_of(R"(
.extern .func (.reg .b32 out) twice(.reg .b32 in);
.visible .entry store(.param .u64 place) {
  .reg .b32 word;
  .reg .b64 address;
  mov.b32 word, 21;
  call (word), twice, (word);
  ld.param.u64 address, [place];
  st.u32 [address], word;
}
)");
  SHOW(load(caller));
  CUlinkState link = nullptr;
  void* linked = nullptr;
  std::size_t size = 0;
  const auto add = [&](std::string ptx) {
    return cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size() + 1, "", 0, nullptr,
                         nullptr);
  };
  clear_log();
  SHOW(cuLinkCreate(2, options.data(), values.data(), &link));
  SHOW(add(ptx_of("nonsense")));
  SHOW(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "no such file", 0, nullptr, nullptr));
  SHOW(cuLinkDestroy(link));
  clear_log();
  SHOW(cuLinkCreate(2, options.data(), values.data(), &link));
  SHOW(add(caller));
  SHOW(cuLinkComplete(link, &linked, &size));
  VALUE(std::strstr(log.data(), "twice") != nullptr);
  SHOW(cuLinkDestroy(link));
  SHOW(cuLinkCreate(0, nullptr, nullptr, &link));
  SHOW(add(caller));
  SHOW(add(callee));
  SHOW(cuLinkComplete(link, &linked, &size));
  SHOW(cuModuleLoadData(&module, linked));
  SHOW(cuLinkDestroy(link));
  SHOW(cuLinkCreate(0, nullptr, nullptr, &link));
  SHOW(cuLinkAddFile(link, CU_JIT_INPUT_PTX, (code + ".ptx").c_str(), 0, nullptr, nullptr));
  SHOW(cuLinkComplete(link, &linked, &size));
  CUmodule whole = nullptr;
  check(cuModuleLoadData(&whole, linked));
  VALUE(scaled_by(function_in(whole, "scale")));
  CUdeviceptr word = zeroed(4);
  void* argument = &word;
  SHOW(cuLaunchKernel(function_in(module, "store"), 1, 1, 1, 1, 1, 1, 0, nullptr, &argument,
                      nullptr));
  VALUE(word_at(word));
}

void launches() {
  start();
  CUmodule module = cubin();
  CUfunction scale = function_in(module, "scale");
  CUfunction take_first = function_in(module, "take_first");
  ScaleArguments arguments;
  void** const list = arguments.list.data();
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, nullptr, list, nullptr));
  SHOW(cuLaunchKernel(scale, 0, 1, 1, 1, 1, 1, 0, nullptr, list, nullptr));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1025, 1, 1, 0, nullptr, list, nullptr));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 50000, nullptr, list, nullptr));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  SHOW(cuLaunchCooperativeKernel(scale, 100000, 1, 1, 1, 1, 1, 0, nullptr, list));
  SHOW(cuLaunchKernelEx(nullptr, scale, list, nullptr));

  struct {
    CUdeviceptr word;
    std::array<int, 300> large;
  } packed{arguments.words, {}};
  std::size_t size = 0;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                             &size, CU_LAUNCH_PARAM_END};
  const auto launch_packed = [&](std::size_t bytes, CUstream stream = nullptr) {
    size = bytes;
    packed.large[0] = static_cast<int>(bytes);
    const CUlaunchConfig config{1, 1, 1, 1, 1, 1, 0, stream, nullptr, 0};
    return cuLaunchKernelEx(&config, take_first, nullptr, extra.data());
  };
  for (const std::size_t bytes : {1032, 12, 1036, 0}) {
    SHOW(launch_packed(bytes));
    VALUE(word_at(packed.word));
  }
  size = 24;
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, list, extra.data()));
  SHOW(cuLaunchKernel(take_first, 1, 1, 1, 416, 1, 1, 0, nullptr, nullptr, extra.data()));

  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  CUgraphExec instance = nullptr;
  check(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SHOW(launch_packed(16, stream));
  SHOW(cuMemsetD16Async(packed.word + 4, 0x0102, 2, stream));
  check(cuStreamEndCapture(stream, &graph));
  packed.large[0] = -1;
  check(cuGraphInstantiate(&instance, graph, 0));
  SHOW(cuGraphLaunch(instance, stream));
  SHOW(cuStreamWriteValue32(stream, packed.word + 8, 77, 0));
  check(cuStreamSynchronize(stream));
  std::printf("%d %x %d\n", word_at(packed.word), word_at(packed.word + 4),
              word_at(packed.word + 8));

  arguments.words = 64;
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, list, nullptr));
  SHOW(cuCtxSynchronize());
  SHOW(cuMemAlloc(&arguments.words, 4));
  SHOW(cuModuleUnload(module));
  SHOW(cuDevicePrimaryCtxRelease(0));
  CUcontext context = nullptr;
  SHOW(create_context(&context, 0, 0));
}

/// Each answer is written over ones, so that its size shows.
void describe(const char* what, CUdeviceptr start) {
  std::printf("%s\n", what);
  for (int number : {1, 2, 3, 4, 8, 9, 11, 12, 13, 16, 99}) {
    auto attribute = static_cast<CUpointer_attribute>(number);
    const auto text = [&](std::uint64_t value) {
      if (value == reinterpret_cast<std::uint64_t>(current())) {
        return std::string{"the context"};
      }
      std::array<char, 40> digits{};
      const bool is_near = value - start < 100;
      std::snprintf(digits.data(), digits.size(), is_near ? "start + %llx" : "%llx",
                    is_near ? value - start : value);
      return std::string{digits.data()};
    };
    std::uint64_t alone = ~0ULL;
    std::uint64_t listed = ~0ULL;
    void* place = &listed;
    const CUresult first = cuPointerGetAttribute(&alone, attribute, start + 8);
    const CUresult second = cuPointerGetAttributes(1, &attribute, &place, start + 8);
    if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) {
      listed &= 0xffffffff;  // For no device, a card writes beyond the int.
    }
    std::printf("  %d: %d %s, %d %s\n", number, first, first == 0 ? text(alone).c_str() : "-",
                second, second == 0 ? text(listed).c_str() : "-");
  }
  CUdeviceptr base = 0;
  std::size_t size = 0;
  const CUresult result = cuMemGetAddressRange(&base, &size, start + 8);
  std::printf("  range: %s %d %zu\n", name_of(result), static_cast<int>(base == start), size);
}

void memory() {
  start();
  CUdeviceptr address = 0;
  void* on_host = nullptr;
  std::size_t pitch = 0;
  std::array<int, 250> plain{};
  SHOW(cuMemAlloc(&address, 0));
  SHOW(cuMemAlloc(&address, std::size_t{1} << 44));
  SHOW(cuMemAllocHost(&on_host, 0));
  SHOW(cuMemAllocManaged(&address, 0, CU_MEM_ATTACH_GLOBAL));
  SHOW(cuMemAllocPitch(&address, &pitch, 100, 10, 3));
  SHOW(cuMemAllocPitch(&address, &pitch, 0, 10, 4));
  SHOW(cuMemAllocPitch(&address, &pitch, 100, 10, 4));
  VALUE(pitch);
  SHOW(cuMemFree(address + 4));
  SHOW(cuMemFree(address));
  SHOW(cuMemFree(address));
  describe("device", zeroed(1000));
  check(cuMemHostAlloc(&on_host, 1000, 0));
  describe("pinned", reinterpret_cast<CUdeviceptr>(on_host));
  check(cuMemAllocManaged(&address, 1000, CU_MEM_ATTACH_GLOBAL));
  describe("managed", address);
  check(cuMemAllocAsync(&address, 1000, nullptr));
  describe("pooled", address);
  describe("pageable", reinterpret_cast<CUdeviceptr>(plain.data()));
  std::array<std::uint64_t, 2> ids{};
  for (std::uint64_t& id : ids) {
    address = zeroed(1000);
    check(cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address));
    check(cuMemFree(address));
  }
  VALUE(ids[0] != ids[1]);
}

void copies() {
  CUcontext context = start();
  const CUdeviceptr first = zeroed(256);
  const CUdeviceptr second = zeroed(256);
  std::array<std::uint8_t, 256> bytes{};
  const auto show = [&](CUdeviceptr memory) {
    std::array<std::uint8_t, 48> seen{};
    check(cuMemcpyDtoH(seen.data(), memory, seen.size()));
    for (const unsigned byte : seen) {
      std::printf("%02x", byte);
    }
    std::puts("");
  };
  std::iota(bytes.begin(), bytes.end(), 0);
  SHOW(cuMemsetD32(first + 2, 1, 1));
  SHOW(cuMemsetD16(first, 1, 129));
  SHOW(cuMemsetD16(first, 1, 0));
  SHOW(cuMemsetD2D32(first, 16, 0x01020304, 2, 2));
  SHOW(cuMemsetD2D16Async(first + 10, 16, 0xaabb, 1, 3, nullptr));
  SHOW(cuMemsetD2D8(first, 4, 9, 8, 2));
  show(first);
  SHOW(cuMemcpyHtoD(first + 4, bytes.data(), 256));
  SHOW(cuMemcpyHtoD(0, bytes.data(), 4));
  SHOW(cuMemcpyHtoD(first, bytes.data(), 256));
  SHOW(cuMemcpyDtoD(second, first + 1, 4));
  SHOW(cuMemcpy(second + 4, reinterpret_cast<CUdeviceptr>(&bytes[200]), 4));
  SHOW(cuMemcpyPeer(second + 8, context, first + 100, context, 4));
  show(second);

  CUDA_MEMCPY2D plane{};
  plane.srcMemoryType = CU_MEMORYTYPE_HOST;
  plane.srcHost = bytes.data();
  plane.srcXInBytes = 1;
  plane.srcY = 2;
  plane.srcPitch = 16;
  plane.dstDevice = second;
  plane.dstPitch = 8;
  plane.dstY = 2;
  plane.WidthInBytes = 3;
  plane.Height = 2;
  SHOW(cuMemcpy2D(&plane));
  plane.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  SHOW(cuMemcpy2D(&plane));
  plane.dstPitch = 2;
  SHOW(cuMemcpy2D(&plane));
  CUDA_MEMCPY3D volume{};
  volume.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  volume.srcDevice = first;
  volume.srcPitch = 16;
  volume.srcHeight = 4;
  volume.srcZ = 1;
  volume.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  volume.dstDevice = second + 32;
  volume.dstPitch = 4;
  volume.dstHeight = 2;
  volume.WidthInBytes = volume.Height = volume.Depth = 2;
  SHOW(cuMemcpy3DAsync(&volume, nullptr));
  show(second);

  CUarray array = nullptr;
  CUDA_ARRAY_DESCRIPTOR shape{16, 16, CU_AD_FORMAT_UNSIGNED_INT8, 3};
  SHOW(cuArrayCreate(&array, &shape));
  shape.NumChannels = 1;
  SHOW(cuArrayCreate(&array, &shape));
  shape = {};
  check(cuArrayGetDescriptor(&shape, array));
  std::printf("%zu %zu %d %u\n", shape.Width, shape.Height, shape.Format, shape.NumChannels);
  plane.srcXInBytes = plane.srcY = plane.dstY = 0;
  plane.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  plane.dstArray = array;
  plane.WidthInBytes = plane.Height = 16;
  SHOW(cuMemcpy2D(&plane));
  CUfunction sample = function_in(cubin(), "sample");
  for (const unsigned flags : {0, CU_TRSF_READ_AS_INTEGER}) {
    CUDA_RESOURCE_DESC resource{};
    resource.res.array.hArray = array;
    CUDA_TEXTURE_DESC texture{};
    texture.flags = flags;
    CUtexObject object = 0;
    CUdeviceptr result = first;
    SHOW(cuTexObjectCreate(&object, &resource, &texture, nullptr));
    std::array<void*, 2> arguments{&result, &object};
    check(cuLaunchKernel(sample, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr));
    VALUE(word_at(result));
    SHOW(cuTexObjectDestroy(object));
  }
  SHOW(cuArrayDestroy(array));
}

void graphs() {
  CUcontext context = start();
  ScaleArguments arguments;
  int* results = nullptr;
  check(cuMemAllocHost(reinterpret_cast<void**>(&results), 16));
  CUgraph graph = nullptr;
  CUgraphExec instance = nullptr;
  std::array<CUgraphNode, 4> nodes{};
  check(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS set{arguments.words, 0, 9, 4, 4, 1};
  SHOW(cuGraphAddMemsetNode(nodes.data(), graph, nullptr, 0, &set, context));
  CUDA_KERNEL_NODE_PARAMS kernel{};
  kernel.gridDimX = kernel.gridDimY = kernel.gridDimZ = kernel.blockDimY = kernel.blockDimZ = 1;
  kernel.blockDimX = 3;
  kernel.kernelParams = arguments.list.data();
  SHOW(cuGraphAddKernelNode(&nodes[1], graph, nodes.data(), 1, &kernel));
  kernel.func = function_in(cubin(), "scale");
  SHOW(cuGraphAddKernelNode(&nodes[1], graph, nodes.data(), 1, &kernel));
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = arguments.words;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = results;
  copy.WidthInBytes = 16;
  copy.Height = copy.Depth = 1;
  SHOW(cuGraphAddMemcpyNode(&nodes[2], graph, &nodes[1], 1, &copy, context));
  const CUDA_HOST_NODE_PARAMS host{[](void* place) {
                                     const int* words = static_cast<int*>(place);
                                     std::printf("%d %d %d\n", words[0], words[2], words[3]);
                                   },
                                   results};
  SHOW(cuGraphAddHostNode(&nodes[3], graph, &nodes[2], 1, &host));
  SHOW(cuGraphInstantiate(&instance, graph, 0));
  const auto run = [&] {
    check(cuGraphLaunch(instance, nullptr));
    check(cuStreamSynchronize(nullptr));
  };
  run();
  arguments.base = 500;
  SHOW(cuGraphExecKernelNodeSetParams(instance, nodes[1], &kernel));
  run();
  CUgraphNodeParams any{};
  any.type = CU_GRAPH_NODE_TYPE_MEMSET;
  any.memset = {arguments.words, 0, 11, 4, 4, 1, context};
  SHOW(cuGraphExecNodeSetParams(instance, nodes[0], &any));
  run();
  CUDA_KERNEL_NODE_PARAMS told{};
  SHOW(cuGraphKernelNodeGetParams(nodes[1], &told));
  VALUE(told.func == kernel.func && told.blockDimX == 3 && told.ctx == context);
  VALUE(*static_cast<long long*>(told.kernelParams[2]));
  copy = {};
  SHOW(cuGraphMemcpyNodeGetParams(nodes[2], &copy));
  VALUE(copy.srcDevice == arguments.words && copy.dstHost == results && copy.WidthInBytes == 16);
  SHOW(cuGraphMemcpyNodeGetParams(nodes[1], &copy));
  SHOW(cuGraphExecDestroy(instance));
  SHOW(cuGraphDestroy(graph));
}

/// For a system with several GPUs.
void peers() {
  CUcontext first = start();
  CUfunction scale = function_in(cubin(), "scale");
  ScaleArguments arguments;
  CUcontext second = nullptr;
  int device = 0;
  check(create_context(&second, 0, 1));
  check(cuCtxGetDevice(&device));
  VALUE(device);
  const CUdeviceptr there = zeroed(64);
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 8, 1, 1, 0, nullptr, arguments.list.data(), nullptr));
  SHOW(cuCtxEnablePeerAccess(first, 0));
  SHOW(cuCtxEnablePeerAccess(first, 0));
  scale = function_in(cubin(), "scale");
  check(cuLaunchKernel(scale, 1, 1, 1, 8, 1, 1, 0, nullptr, arguments.list.data(), nullptr));
  check(cuMemcpyPeer(there, second, arguments.words, first, 32));
  VALUE(word_at(there + 28));
}

/// One thread's contexts come and go beside another's.
void threads() {
  check(cuInit(0));
  const auto work = [](int value) {
    for (int turn = 0; turn < 20; ++turn) {
      CUcontext context = nullptr;
      check(create_context(&context, 0, 0));
      const CUdeviceptr word = zeroed(1 << 12);
      check(cuMemsetD32(word, value, 1));
      check(word_at(word) == value ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN);
      check(cuMemsetD32Async(word, 0, 1 << 10, nullptr));
      check(cuCtxDestroy(context));
    }
  };
  std::thread other(work, 1);
  work(2);
  other.join();
  std::puts("done");
}

void refusals() {
  start();
  const void* table = nullptr;
  const CUuuid id{};
  SHOW(cuGetExportTable(&table, &id));
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> topics{
      {"beginning", beginning}, {"texts", texts},       {"entries", entries},
      {"contexts", contexts},   {"modules", modules},   {"libraries", libraries},
      {"compiling", compiling}, {"launches", launches}, {"memory", memory},
      {"copies", copies},       {"graphs", graphs},     {"peers", peers},
      {"threads", threads},     {"refusals", refusals}};
  const std::string self = argv[0];
  code = self.substr(0, self.rfind('/')) + "/loaded";
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  topics.at(argv[1])();
}
