// Modules, libraries and the linker.
#include "tools/cuda/core/calls/code_link.h"
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

Status call_load_module(Module** module, CodeSource source, unsigned option_count = 0,
                        const unsigned* options = nullptr, void** values = nullptr) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    require(module != nullptr);
    *module = &load_code(cuda, source, {option_count, options, values}, current_gpu());
  });
}

Status call_find_owner(const Module** module, const void* kernel) {
  return driver_ask(Needs::Init, [&](Context&) {
    const auto symbol = Registry::of_process().kernel(kernel);
    require(symbol.has_value(), Status::InvalidResourceHandle);
    required(module) = symbol->module;
  });
}

CodeLink& link_at(CodeLink* handle) {
  require(handle != nullptr, Status::InvalidResourceHandle);
  return CodeLink::resolve(handle);
}

}  // namespace

extern "C" {

Status cuModuleLoad(Module** module, const char* file) {
  return call_load_module(module, {.file = file});
}
Status cuModuleLoadData(Module** module, const void* image) {
  return call_load_module(module, {.image = image});
}
Status cuModuleLoadFatBinary(Module** module, const void* image) {
  return cuModuleLoadData(module, image);
}
Status cuModuleLoadDataEx(Module** module, const void* image, unsigned option_count,
                          const unsigned* options, void** values) {
  return call_load_module(module, {.image = image}, option_count, options, values);
}

Status cuModuleUnload(Module* module) {
  return driver_call(Needs::Context, [&](Context& cuda) { unload_code(cuda, module, false); });
}

Status cuModuleGetLoadingMode(int* mode) {
  constexpr int kLazy = 2;
  return driver_ask(Needs::Init, [&](Context&) { required(mode) = kLazy; });
}

WEFT_SAME(cuModuleGetFunction, cudaLibraryGetKernel, 3, Init)
WEFT_SAME(cuModuleGetFunctionCount, cudaLibraryGetKernelCount, 2, Init)
WEFT_SAME(cuModuleEnumerateFunctions, cudaLibraryEnumerateKernels, 3, Init)
WEFT_SAME(cuModuleGetGlobal_v2, cudaLibraryGetGlobal, 4, Context)

WEFT_SAME(cuLibraryLoadData, cudaLibraryLoadData, 5, Init)
WEFT_SAME(cuLibraryLoadFromFile, cudaLibraryLoadFromFile, 5, Init)
WEFT_SAME(cuLibraryUnload, cudaLibraryUnload, 1, Init)
WEFT_SAME(cuLibraryGetKernel, cudaLibraryGetKernel, 3, Init)
WEFT_SAME(cuLibraryGetKernelCount, cudaLibraryGetKernelCount, 2, Init)
WEFT_SAME(cuLibraryEnumerateKernels, cudaLibraryEnumerateKernels, 3, Init)
WEFT_SAME(cuLibraryGetGlobal, cudaLibraryGetGlobal, 4, Context)
WEFT_SAME(cuLibraryGetManaged, cudaLibraryGetManaged, 4, Init)

Status cuLibraryGetModule(Module** module, Module* library) {
  return driver_call(Needs::Context, [&](Context&) {
    required(module) = &Registry::of_process().resolve(library);
  });
}

Status cuFuncGetModule(const Module** module, const void* function) {
  return call_find_owner(module, function);
}
Status cuKernelGetLibrary(const Module** library, const void* kernel) {
  return call_find_owner(library, kernel);
}

Status cuLinkCreate_v2(unsigned option_count, const unsigned* options, void** values,
                       CodeLink** link) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    require(link != nullptr);
    *link = new CodeLink(cuda, {option_count, options, values});
  });
}
WEFT_OLDER(cuLinkCreate, cuLinkCreate_v2, 4)

Status cuLinkAddData_v2(CodeLink* link, CodeLink::Input kind, const std::byte* bytes,
                        std::size_t size, const char* /*name*/, unsigned option_count,
                        const unsigned* options, void** values) {
  return driver_call(Needs::Init, [&](Context& cuda) {
    link_at(link).add(cuda, kind, list_at(bytes, size), option_count, options, values);
  });
}
WEFT_OLDER(cuLinkAddData, cuLinkAddData_v2, 8)

Status cuLinkAddFile_v2(CodeLink* link, CodeLink::Input kind, const char* file,
                        unsigned option_count, const unsigned* options, void** values) {
  return driver_call(Needs::Init, [&](Context& cuda) {
    link_at(link).add(cuda, kind, read_code_file(file), option_count, options, values);
  });
}
WEFT_OLDER(cuLinkAddFile, cuLinkAddFile_v2, 6)

Status cuLinkComplete(CodeLink* link, std::byte** cubin, std::size_t* size) {
  return driver_call(Needs::Init, [&](Context&) {
    const std::span<std::byte> linked = link_at(link).complete();
    required(cubin) = linked.data();
    give_if_wanted(size, linked.size());
  });
}

Status cuLinkDestroy(CodeLink* link) {
  return driver_ask(Needs::Init, [&](Context&) { delete &link_at(link); });
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
