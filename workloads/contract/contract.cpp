#include "workloads/contract/contract.h"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <vector>

#include "sim/runtime/activity.h"
#include "workloads/contract/arguments.h"

namespace weft::contract {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr unsigned kBlocksPerGpu = 4;
constexpr unsigned kGridThreads = kBlocksPerGpu * kThreads;
constexpr unsigned kWarps = kGridThreads / kLanes;
constexpr unsigned kSteps = 150;
constexpr unsigned kRounds = 3;

Bytes size_of(const Words& words) { return Bytes{sizeof(std::uint32_t)} * words.size(); }

/// What `scramble` does for one thread. Returns its sum.
std::uint32_t scramble_on_host(Words& words, unsigned thread, unsigned shift) {
  const unsigned warp = (thread / kLanes + shift) % kWarps;
  const unsigned lane = thread % kLanes;
  std::array<std::uint32_t, kLocalWords> local{};
  std::uint32_t sum = 0;
  Walk walk(thread / kLanes + shift * 64);
  for (unsigned step = 0; step < kSteps; ++step) {
    const Move move = walk.next();
    std::uint32_t& word = words[(warp * kRows + move.row) * kLanes + lane];
    if ((move.lanes >> lane & 1) == 0) {
      continue;
    }
    switch (move.action) {
      case Action::Load:
      case Action::StrongLoad: sum = mix(sum, word); break;
      case Action::Store: word = sum; break;
      case Action::StoreByte: word = (word & ~0xff00U) | (sum & 0xff) << 8; break;
      case Action::Add: sum = mix(sum, std::exchange(word, word + step)); break;
      case Action::UseLocal:
        sum = mix(sum, local[move.row % kLocalWords]);
        local[step % kLocalWords] = sum;
        break;
    }
  }
  return sum;
}

/// The checks, on data in one memory.
class Trial {
 public:
  Trial(Runtime& runtime, std::optional<GpuId> memory) : runtime_(runtime), memory_(memory) {
    for (unsigned gpu = 0; gpu < runtime.gpu_count(); ++gpu) {
      streams_.push_back(runtime.create_stream(GpuId{gpu}));
    }
  }

  /// Launches alternate between the GPUs, and each warp takes over another's lines.
  std::string_view scramble() {
    Words words(std::size_t{kGridThreads} * kRows);
    std::iota(words.begin(), words.end(), 0);
    const Address data = place(words);
    for (unsigned launch = 0; launch <= runtime_.gpu_count(); ++launch) {
      const unsigned gpu = launch % runtime_.gpu_count();
      const unsigned shift = launch % 2 * 3;
      Words sums(kGridThreads);
      const Address gpu_sums = place(sums);
      start(gpu, "scramble", ScrambleArguments{data.value(), gpu_sums.value(), kSteps, shift});
      runtime_.synchronize(streams_[gpu]);
      for (unsigned thread = 0; thread < kGridThreads; ++thread) {
        sums[thread] = scramble_on_host(words, thread, shift);
      }
      if (!holds(gpu_sums, sums)) {
        return launch == 0 ? "a thread has not read what it wrote itself"
                           : "a kernel has not read what an earlier one wrote";
      }
      if (!holds(data, words)) {
        return "a write has been lost, or has overtaken another";
      }
    }
    return {};
  }

  std::string_view relay() {
    const unsigned blocks = kBlocksPerGpu * runtime_.gpu_count();
    Words boxes(std::size_t{blocks} * kThreads);
    std::iota(boxes.begin(), boxes.end(), 0);
    const Address gpu_boxes = place(boxes);
    const Address turn = place(Words(1));
    for (unsigned gpu = 0; gpu < runtime_.gpu_count(); ++gpu) {
      start(gpu, "relay",
            RelayArguments{gpu_boxes.value(), turn.value(), runtime_.wait_address(turn).value(),
                           gpu * kBlocksPerGpu, blocks, kRounds * blocks});
    }
    for (const StreamId stream : streams_) {
      runtime_.synchronize(stream);
    }
    for (unsigned own = 0; own < kRounds * blocks; ++own) {
      for (unsigned thread = 0; thread < kThreads; ++thread) {
        boxes[own % blocks * kThreads + thread] =
            mix(boxes[(own + blocks - 1) % blocks * kThreads + thread], own);
      }
    }
    return holds(gpu_boxes, boxes) ? "" : "a read after a fence has got an old copy";
  }

 private:
  void start(unsigned gpu, std::string_view kernel, const auto& arguments) {
    runtime_.launch_with(streams_[gpu], runtime_.load_kernel(GpuId{gpu}, "contract", kernel),
                         {{kBlocksPerGpu}, {kThreads}}, arguments);
  }

  Address place(const Words& words) {
    if (!memory_) {
      const std::span<std::byte> pinned = runtime_.allocate_pinned(size_of(words));
      std::ranges::copy(std::as_bytes(std::span{words}), pinned.begin());
      return Address::of(pinned.data());
    }
    const Address address = runtime_.allocate(*memory_, size_of(words));
    copy(address, Address::of(words.data()), size_of(words));
    return address;
  }

  bool holds(Address address, const Words& expected) {
    Words found(expected.size());
    if (memory_) {
      copy(Address::of(found.data()), address, size_of(found));
    } else {
      std::memcpy(found.data(), address.host_pointer(), size_of(found).count());
    }
    return found == expected;
  }

  void copy(Address to, Address from, Bytes size) {
    const StreamId stream = streams_[index_of(*memory_)];
    runtime_.copy(stream, to, from, size);
    runtime_.synchronize(stream);
  }

  Runtime& runtime_;
  std::optional<GpuId> memory_;
  std::vector<StreamId> streams_;
};

}  // namespace

std::string first_broken_rule(Runtime& runtime) {
  using Memory = std::optional<GpuId>;
  for (const Memory memory : {Memory{GpuId{0}}, Memory{GpuId{runtime.gpu_count() - 1}}, Memory{}}) {
    Trial trial(runtime, memory);
    for (const auto check : {&Trial::scramble, &Trial::relay}) {
      if (const std::string_view broken = (trial.*check)(); !broken.empty()) {
        return fmt::format("{}, in the memory of {}", broken, place_name(memory));
      }
    }
  }
  return {};
}

}  // namespace weft::contract
