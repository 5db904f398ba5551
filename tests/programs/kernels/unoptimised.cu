// What ptxas emits only without optimisation: checks of the stack, and copies with scoreboards.
#include "tests/programs/checks.h"

namespace {

__global__ void pick_from_array(unsigned* word, unsigned index) {
  unsigned squares[24];
  for (unsigned i = 0; i < 24; ++i) {
    squares[i] = i * i + index;
  }
  *word = squares[index];
}

__global__ void pick_from_alloca(unsigned* word, unsigned count) {
  auto* cubes = static_cast<volatile unsigned*>(__builtin_alloca(count * sizeof(unsigned)));
  for (unsigned i = 0; i < count; ++i) {
    cubes[i] = i * i * i;
  }
  *word += cubes[count - 2];
}

__global__ void double_by_copy(unsigned* word) {
  unsigned copied = 0;
  asm volatile(
      "{.shared .b32 slot; cp.async.ca.shared.global [slot], [%1], 4; cp.async.wait_all;"
      "ld.shared.u32 %0, [slot];}"
      : "=r"(copied)
      : "l"(word)
      : "memory");
  *word += copied;
}

}  // namespace

int main() {
  auto* word = on_device<unsigned>(1);
  pick_from_array<<<1, 1>>>(word, 5);
  std::printf("%u\n", fetch(word));
  pick_from_alloca<<<1, 1>>>(word, 12);
  std::printf("%u\n", fetch(word));
  double_by_copy<<<1, 1>>>(word);
  std::printf("%u\n", fetch(word));
}
