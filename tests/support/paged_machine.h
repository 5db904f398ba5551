// A machine whose kernels work on managed memory.
#pragma once

#include <map>

#include "tests/support/test_machine.h"

namespace weft::test {

class PagedMachine : public TestMachine {
 public:
  /// Small GPUs on NVLink, four unless the settings say otherwise.
  explicit PagedMachine(const Strings& settings = {}, MachineOptions options = {});

  std::span<std::uint32_t> managed(Bytes size);
  /// The host has written 1 to each word.
  std::span<std::uint32_t> filled(Bytes size);

  /// Starts `code` with a thread for every `stride` bytes, whose address is in R2 and R3.
  void start(unsigned gpu, std::string_view code, Allocation range, Bytes stride = 128_B);
  /// Also makes the host pay for its touches.
  void wait();

  // These wait for their work.
  void read(unsigned gpu, std::span<std::uint32_t> words, Bytes stride = 128_B);
  /// Adds 1.
  void write(unsigned gpu, std::span<std::uint32_t> words, Bytes stride = 128_B);
  void prefetch(std::span<std::uint32_t> words, Location to);

  void advise(std::span<std::uint32_t> words, AdviceKind kind, Location place = {});
  StreamId stream(unsigned gpu);

  [[nodiscard]] PagingCounts counts() const { return activity().paging.value().counts; }
  [[nodiscard]] Location home_of(const std::uint32_t& word);

 private:
  std::optional<HostTouches> touches_;
  std::map<unsigned, StreamId> streams_;
  std::map<std::pair<unsigned, std::string>, KernelId> kernels_;
};

constexpr std::string_view kAddOne = "LDG.E R4, [R2.64]\nIADD3 R4, R4, 0x1, RZ\nSTG.E [R2.64], R4";

constexpr std::size_t words_in(Bytes size) { return size.count() / sizeof(std::uint32_t); }

inline Allocation bytes_of(std::span<std::uint32_t> words) {
  return {Address::of(words.data()), Bytes{words.size_bytes()}};
}

}  // namespace weft::test
