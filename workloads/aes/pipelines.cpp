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

Address upload_table(Runtime& runtime, GpuId gpu, std::span<const std::byte> table) {
  const Address address = runtime.allocate(gpu, Bytes{table.size()});
  const StreamId stream = runtime.create_stream(gpu);
  runtime.copy(stream, address, Address::of(table.data()), Bytes{table.size()});
  runtime.synchronize(stream);
  return address;
}

}  // namespace weft::aes
