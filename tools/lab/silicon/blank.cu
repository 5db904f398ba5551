// A kernel whose code the recorder overwrites with its harness. It only has to have the harness's
// parameters, and more instructions and registers than that needs.
struct Case {
  unsigned words[7];
};

extern "C" __global__ void blank(volatile unsigned* results, Case operands) {
  constexpr int kLiveValues = 40;
  unsigned values[kLiveValues];
#pragma unroll
  for (int i = 0; i < kLiveValues; ++i) {
    values[i] = results[i];
  }
#pragma unroll
  for (int i = 0; i < kLiveValues; ++i) {
    results[i] = values[kLiveValues - 1 - i] + operands.words[i % 7];
  }
}
