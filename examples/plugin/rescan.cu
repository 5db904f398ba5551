/// Adds to each thread's sum the words at its index, and at every whole grid beyond that.
extern "C" __global__ void add_words(const unsigned* words, unsigned count, unsigned* sums) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = sums[thread];
#pragma unroll 1
  for (unsigned index = thread; index < count; index += gridDim.x * blockDim.x) {
    sum += words[index];
  }
  sums[thread] = sum;
}
