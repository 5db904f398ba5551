#include "tests/support/paged_machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace weft::test {
namespace {

Strings on_small_gpus(const Strings& settings) {
  Strings all{"gpus=4", "peer_access=nvlink", "gpu.sms=2", "gpu.l2.size=256KiB"};
  all.insert(all.end(), settings.begin(), settings.end());
  return all;
}

}  // namespace

PagedMachine::PagedMachine(const Strings& settings, MachineOptions options)
    : TestMachine(on_small_gpus(settings), BackendKind::Sim, std::move(options)) {
  runtime().watch_host_pages_with([this](const HostPagesNote& note) {
    if (!touches_) {
      const ManagedArena& arena = *runtime().memory().managed();
      touches_.emplace(arena.extent(), arena.machines_bytes());
    }
    touches_->watch(note);
  });
}

std::span<std::uint32_t> PagedMachine::managed(Bytes size) {
  return {reinterpret_cast<std::uint32_t*>(runtime().allocate_managed(size).data()),
          size.count() / 4};
}

std::span<std::uint32_t> PagedMachine::filled(Bytes size) {
  const std::span<std::uint32_t> words = managed(size);
  std::ranges::fill(words, 1);
  wait();
  return words;
}

void PagedMachine::start(unsigned gpu, std::string_view code, Allocation range, Bytes stride) {
  const auto count = static_cast<unsigned>(divide_up(range.size.count(), stride.count()));
  const unsigned threads = std::gcd(count, 128U);
  const std::string whole = fmt::format(
      "S2R R0, SR_TID.X\nS2R R1, SR_CTAID.X\nIMAD R0, R1, c[0x0][0x0], R0\nMOV R2, {:#x}\n"
      "IMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]\n{}\nEXIT",
      stride.count(), code);
  const auto [kernel, is_new] = kernels_.try_emplace({gpu, whole});
  if (is_new) {
    kernel->second = load(assemble(whole), GpuId{gpu});
  }
  runtime().launch_with(stream(gpu), kernel->second, {{count / threads}, {threads}}, range.start);
}

void PagedMachine::wait() {
  if (touches_) {
    runtime().fault_on_host(touches_->take());
  }
  for (const auto& [gpu, stream] : streams_) {
    runtime().synchronize(stream);
  }
}

void PagedMachine::read(unsigned gpu, std::span<std::uint32_t> words, Bytes stride) {
  start(gpu, "LDG.E R4, [R2.64]", bytes_of(words), stride);
  wait();
}

void PagedMachine::write(unsigned gpu, std::span<std::uint32_t> words, Bytes stride) {
  start(gpu, kAddOne, bytes_of(words), stride);
  wait();
}

void PagedMachine::prefetch(std::span<std::uint32_t> words, Location to) {
  runtime().prefetch(stream(0), bytes_of(words).start, bytes_of(words).size, to);
  wait();
}

void PagedMachine::advise(std::span<std::uint32_t> words, AdviceKind kind, Location place) {
  runtime().advise(bytes_of(words), kind, place);
}

StreamId PagedMachine::stream(unsigned gpu) {
  if (!streams_.contains(gpu)) {
    streams_[gpu] = runtime().create_stream(GpuId{gpu});
  }
  return streams_[gpu];
}

Location PagedMachine::home_of(const std::uint32_t& word) {
  const Address name = runtime().memory().managed()->name_of({Address::of(&word), 4_B}).start;
  return allocated_on(memory().present_frame(name));
}

}  // namespace weft::test
