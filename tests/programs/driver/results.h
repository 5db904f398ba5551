// What the programs that call the driver share.
#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

inline const char* name_of(CUresult result) {
  const char* name = "no name";
  cuGetErrorName(result, &name);
  return name;
}

inline void check(CUresult result, int line = __builtin_LINE()) {
  if (result != CUDA_SUCCESS) {
    std::printf("line %d: %s\n", line, name_of(result));
    std::exit(9);
  }
}

#define SHOW(...) std::printf("%s: %s\n", #__VA_ARGS__, name_of(__VA_ARGS__))
#define VALUE(...) std::printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

inline std::string contents_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline int word_at(CUdeviceptr address) {
  int word = 0;
  check(cuMemcpyDtoH(&word, address, sizeof(word)));
  return word;
}

inline CUdeviceptr zeroed(std::size_t size) {
  CUdeviceptr memory = 0;
  check(cuMemAlloc(&memory, size));
  check(cuMemsetD8(memory, 0, size));
  return memory;
}

inline CUcontext current() {
  CUcontext context = nullptr;
  check(cuCtxGetCurrent(&context));
  return context;
}

/// The driver's own form of this call differs between versions of CUDA.
inline CUresult create_context(CUcontext* context, unsigned flags, CUdevice device) {
#if CUDA_VERSION >= 13000
  return cuCtxCreate(context, nullptr, flags, device);
#else
  return cuCtxCreate(context, flags, device);
#endif
}
