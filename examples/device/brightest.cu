// Finds the brightest of some pixels, wherever they lie.
extern "C" __global__ void brightest(const unsigned* pixels, unsigned count, unsigned* result) {
  unsigned most = 0;
  for (unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
       index += gridDim.x * blockDim.x) {
    most = max(most, pixels[index]);
  }
  atomicMax(result, most);
}
