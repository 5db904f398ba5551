// usage: strays MEMORY SIZE OFFSET read|write|atomic
// Two blocks of two threads access the word at OFFSET bytes from an allocation of SIZE bytes.
#include <map>
#include <string>

#include "tests/programs/checks.h"

enum class Access { Read, Write, Atomic };

__device__ int variable[250];
__constant__ int constants[10];

__global__ void reach(int* word, Access access, int* out) {
  if (access == Access::Write) {
    *word = 5;  // Line: write.
  } else if (access == Access::Atomic) {
    atomicAdd(word, 1);  // Line: atomic.
  } else {
    *out = *word;  // Line: read.
  }
}

__global__ void reach_shared(int index, Access access, int* out) {
  extern __shared__ volatile int words[];
  if (access == Access::Write) {
    words[index] = 5;
  } else {
    *out = words[index];
  }
}

__global__ void reach_local(int index, int* out) {
  volatile int words[10];
  words[*out] = 1;
  *out = words[index];
}

__global__ void reach_constant(int index, int* out) { *out = constants[index]; }

int main(int /*argc*/, char** argv) {
  const std::string memory = argv[1];
  const std::size_t size = std::stoul(argv[2]);
  const int index = std::stoi(argv[3]) / 4;
  const std::map<std::string, Access> accesses{
      {"read", Access::Read}, {"write", Access::Write}, {"atomic", Access::Atomic}};
  const Access access = accesses.at(argv[4]);
  // The middle of it is registered.
  alignas(4096) static int heap[4096];
  int* start = nullptr;
  if (memory == "device" || memory == "freed") {
    check(cudaMalloc(&start, size));
  } else if (memory == "before-freed") {
    check(cudaMalloc(&start, size));
    check(cudaFree(on_device<char>(4 << 20)));
  } else if (memory == "pinned") {
    check(cudaMallocHost(&start, size));
  } else if (memory == "managed") {
    check(cudaMallocManaged(&start, size));
  } else if (memory == "ordered") {
    check(cudaMallocAsync(&start, size, nullptr));
  } else if (memory == "variable") {
    check(cudaGetSymbolAddress(reinterpret_cast<void**>(&start), variable));
  } else if (memory == "registered") {
    check(cudaHostRegister(start = &heap[1100], size, cudaHostRegisterMapped));
  }
  int* out = on_device<int>(1);
  if (memory == "freed") {
    check(cudaFree(start));
  }
  if (memory == "shared") {
    reach_shared<<<2, 2, size>>>(index, access, out);
  } else if (memory == "local") {
    reach_local<<<2, 2>>>(index, out);
  } else if (memory == "constant") {
    reach_constant<<<2, 2>>>(index, out);
  } else {
    reach<<<2, 2>>>(start + index, access, out);
  }
  std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (const int word : heap) {
    if (word != 0) {
      std::printf("the program's own memory has changed\n");
    }
  }
}
