// The ways of laying AES out on GPUs, with a kernel launch for each step of each chunk.
#pragma once

#include "workloads/aes/cipher.h"
#include "workloads/aes/relay_arguments.h"
#include "workloads/common/host_buffer.h"
#include "workloads/common/pipeline.h"
#include "workloads/common/share.h"

namespace weft::aes {

/// The part of a text that one pipeline encrypts. What it refers to must outlive the pipeline.
struct Job {
  const Cipher& cipher;
  const HostBuffer& input;  ///< Both buffers may be allocated later, before the first run.
  const HostBuffer& output;
  Bytes text_size;
  Share blocks;
  std::uint64_t chunk_blocks;

  struct Piece {
    std::uint64_t first_block;  ///< In the whole text.
    std::uint32_t blocks;
    Bytes in_text;
    Bytes in_share;
    Bytes text_bytes;  ///< Less than the blocks' size at the end of a CTR text.
  };

  [[nodiscard]] std::size_t chunks() const { return divide_up(blocks.count, chunk_blocks); }
  [[nodiscard]] Piece piece(std::size_t chunk) const;
  [[nodiscard]] Bytes share_size() const { return Bytes{kBlockBytes} * blocks.count; }
};

constexpr unsigned kStages = 4;

/// SubBytes, ShiftRows, MixColumns and AddRoundKey as four kernels on these GPUs. A chunk circles
/// them once a round.
std::unique_ptr<Pipeline> make_stage_pipeline(Runtime& runtime, const Job& job,
                                              const std::array<GpuId, kStages>& gpus);

enum class FusedKernel { OneTable, TwoTables };

/// Upload, one fused kernel and download, on three queues of one GPU.
std::unique_ptr<Pipeline> make_fused_pipeline(Runtime& runtime, const Job& job, GpuId gpu,
                                              FusedKernel kernel);

/// Each of these GPUs does a share of the rounds in one fused kernel, and sends the chunk on.
std::unique_ptr<Pipeline> make_rounds_pipeline(Runtime& runtime, const Job& job,
                                               std::span<const GpuId> gpus);

/// The cipher for the `member`th of `members` kernels that share the rounds.
CipherArguments cipher_arguments(const Cipher& cipher, unsigned member, unsigned members,
                                 std::uint64_t first_block);

/// Copies a table to a new allocation, and waits for it.
Address upload_table(Runtime& runtime, GpuId gpu, std::span<const std::byte> table);

}  // namespace weft::aes
