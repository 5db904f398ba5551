// Kernels that keep one unit busy: their rates, and the card's power while they run.
#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <utility>

#include "tools/lab/accuracy/bench.cuh"

namespace weft::accuracy {
namespace {

constexpr unsigned kSteps = 4096;

/// In joules, since the driver was loaded.
double energy() {
  static void* const library = ::dlopen("libnvidia-ml.so.1", RTLD_NOW);
  const auto call = [](const char* name, auto... arguments) {
    if (reinterpret_cast<int (*)(decltype(arguments)...)>(::dlsym(library, name))(arguments...) !=
        0) {
      std::abort();
    }
  };
  void* card = nullptr;
  std::uint64_t millijoules = 0;
  call("nvmlInit_v2");
  call("nvmlDeviceGetHandleByIndex_v2", 0U, &card);
  call("nvmlDeviceGetTotalEnergyConsumption", card, &millijoules);
  return static_cast<double>(millijoules) / 1000;
}

/// The card updates its count about ten times a second, so a reading runs from one update to a
/// later one.
double watts_during(const Action& launch) {
  using Clock = std::chrono::steady_clock;
  const auto until_update = [&](Clock::time_point earliest) {
    for (double before = energy();;) {
      for (unsigned i = 0; i < 16; ++i) {
        launch();
      }
      const double now = energy();
      const Clock::time_point when = Clock::now();
      cudaDeviceSynchronize();
      if (std::exchange(before, now) != now && when >= earliest) {
        return std::pair{now, when};
      }
    }
  };
  const auto [first, start] = until_update(Clock::now());
  const auto [last, end] = until_update(start + std::chrono::milliseconds{400});
  return (last - first) / std::chrono::duration<double>(end - start).count();
}

struct Chain {
  Word a;
  Word b;
  float sums[4];
  double wide;
};

/// Four chains that do not depend on each other, or with one warp a single one.
template <unsigned Chains, class Step>
__global__ void repeat(Step step, Word* words) {
  Chain chains[Chains];
  for (unsigned i = 0; i < Chains; ++i) {
    const Word seed = scramble(thread_number() * Chains + i);
    chains[i] = {
        seed & 0x3bff3bff, thread_number() + i * thread_count(), {1.0F + seed % 97}, 1.0 + seed};
  }
#pragma unroll 8
  for (unsigned count = 0; count < kSteps; ++count) {
    for (Chain& chain : chains) {
      step(chain, words);
    }
  }
  for (const Chain& chain : chains) {
    words[thread_number()] += chain.a + static_cast<Word>(chain.sums[0] + chain.wide);
  }
}

/// NAME-alone is the time of 4,096 dependent steps, and NAME-full that of 4 such chains in each of
/// 1,024 threads on every SM.
template <class Step>
void add_steady(const std::string& name, Step step) {
  const auto add = [&](const std::string& kind, auto read) {
    add_case(name + "-" + kind, [=](Bench& bench) { read(bench, bench.random_words(64 * kMi)); });
  };
  const auto full = [=](Word* words) { return [=] { repeat<4><<<kSms, kKi>>>(step, words); }; };
  add("alone", [=](Bench& b, Word* words) { b.time([=] { repeat<1><<<1, 32>>>(step, words); }); });
  add("full", [=](Bench& b, Word* words) { b.time(full(words)); });
  add("power",
      [=](Bench& b, Word* words) { b.read("W", [=] { return watts_during(full(words)); }); });
}

#define WEFT_MATRIX_STEP(shape_and_types)                                             \
  [] __device__(Chain& c, Word*) {                                                    \
    asm volatile("mma.sync.aligned." shape_and_types                                  \
                 " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4},"                            \
                 " {%0,%1,%2,%3};"                                                    \
                 : "+f"(c.sums[0]), "+f"(c.sums[1]), "+f"(c.sums[2]), "+f"(c.sums[3]) \
                 : "r"(c.a));                                                         \
  }

void add_all() {
  add_case("idle-power", [](Bench& bench) { bench.read("W", [] { return watts_during([] {}); }); });
  add_steady("ffma", [] __device__(Chain & c, Word*) { c.sums[0] = c.sums[0] * -0.999F + 1.37F; });
  add_steady("dfma", [] __device__(Chain & c, Word*) { c.wide = c.wide * -0.999 + 1.37; });
  add_steady("imad", [] __device__(Chain & c, Word*) { c.a = c.a * c.a + c.b; });
  for (const unsigned size : {16, 256}) {
    add_steady("read-" + std::to_string(size) + "m", [=] __device__(Chain & c, Word * words) {
      c.b = (c.b + 4 * kSms * kKi) & (size * kMi / sizeof(Word) - 1);
      c.a += __ldcg(words + c.b);
    });
  }
  add_steady("mma-f16", WEFT_MATRIX_STEP("m16n8k16.row.col.f32.f16.f16.f32"));
  add_steady("mma-bf16", WEFT_MATRIX_STEP("m16n8k16.row.col.f32.bf16.bf16.f32"));
  add_steady("mma-tf32", WEFT_MATRIX_STEP("m16n8k8.row.col.f32.tf32.tf32.f32"));
}

const bool added = (add_all(), true);

}  // namespace
}  // namespace weft::accuracy
