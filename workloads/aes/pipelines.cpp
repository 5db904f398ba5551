#include "workloads/aes/pipelines.h"

namespace weft::aes {

Job::Piece Job::piece(std::size_t chunk) const {
  const std::uint64_t skipped = chunk * chunk_blocks;
  const std::uint64_t count = std::min(chunk_blocks, blocks.count - skipped);
  const Bytes block{kBlockBytes};
  const Bytes in_text = block * (blocks.first + skipped);
  return {blocks.first + skipped, static_cast<std::uint32_t>(count), in_text, block * skipped,
          std::min(block * count, text_size - in_text)};
}

CipherArguments cipher_arguments(const Cipher& cipher, unsigned member, unsigned members,
                                 std::uint64_t first_block) {
  const Share own = split_evenly(cipher.rounds(), members).at(member);
  CipherArguments arguments{};
  arguments.counter = cipher.counter_at(first_block);
  arguments.counter_mode = cipher.first_counter ? 1U : 0U;
  arguments.rounds = cipher.rounds();
  arguments.own = {static_cast<std::uint32_t>(member == 0 ? 0 : own.first + 1),
                   static_cast<std::uint32_t>(own.first + own.count)};
  std::copy(cipher.round_keys.begin(), cipher.round_keys.end(), arguments.keys.begin());
  return arguments;
}

Address upload_table(Runtime& runtime, GpuId gpu, std::span<const std::byte> table) {
  const Address address = runtime.allocate(gpu, Bytes{table.size()});
  const StreamId stream = runtime.create_stream(gpu);
  runtime.copy(stream, address, Address::of(table.data()), Bytes{table.size()});
  runtime.synchronize(stream);
  return address;
}

}  // namespace weft::aes
