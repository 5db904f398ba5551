#include <bit>

#include "workloads/aes/pipelines.h"

namespace weft::aes {
namespace {

/// The round keys as the kernel wants them.
std::array<Columns, kMaxRounds + 1> keys_for(FusedKernel kernel, const Cipher& cipher) {
  std::array<Columns, kMaxRounds + 1> keys{};
  std::copy(cipher.round_keys.begin(), cipher.round_keys.end(), keys.begin());
  if (kernel == FusedKernel::TwoTables) {
    for (unsigned round = 1; round < cipher.rounds(); ++round) {
      for (std::uint32_t& column : keys[round]) {
        column = std::rotr(column, 8);
      }
    }
    keys.back() = cipher.round_keys.back();
  }
  return keys;
}

class FusedPipeline final : public Pipeline {
 public:
  FusedPipeline(Runtime& runtime, const Job& job, GpuId gpu, FusedKernel kernel)
      : Pipeline(runtime, std::array{gpu, gpu, gpu}, {kUpload, kEncrypt, kDownload}, job.chunks()),
        job_(job),
        text_(runtime.allocate(gpu, job.share_size())),
        table_(upload_table(runtime, gpu, std::as_bytes(std::span{round_table()}))),
        keys_(keys_for(kernel, job.cipher)),
        kernel_(runtime.load_kernel(
            gpu, "aes", kernel == FusedKernel::OneTable ? "aes_fused" : "aes_fused_two_tables")),
        shared_(kernel == FusedKernel::OneTable ? 0 : kTwoTablesBytes),
        resident_blocks_(runtime.device(gpu).sms *
                         runtime.blocks_per_sm(kernel_, {{}, {kFusedThreads}, shared_})) {}

 private:
  enum Step : unsigned { kUpload, kEncrypt, kDownload };

  void submit(StreamId queue, const PipelineTask& task) override {
    const Job::Piece piece = job_.piece(task.chunk);
    const Address text = text_ + piece.in_share;
    if (task.step == kUpload) {
      runtime().copy(queue, text, job_.input.at(piece.in_text), piece.text_bytes);
    } else if (task.step == kDownload) {
      runtime().copy(queue, job_.output.at(piece.in_text), text, piece.text_bytes);
    } else {
      const FusedArguments arguments{.text = {text.value(), piece.blocks},
                                     .table = table_.value(),
                                     .counter = job_.cipher.counter_at(piece.first_block),
                                     .rounds = job_.cipher.rounds(),
                                     .counter_mode = job_.cipher.first_counter ? 1U : 0U,
                                     .keys = keys_};
      // Every block first fills its table, so there are no more of them than run at once.
      const unsigned blocks = std::min(divide_up(piece.blocks, kFusedThreads), resident_blocks_);
      runtime().launch_with(queue, kernel_, {{blocks}, {kFusedThreads}, shared_}, arguments);
    }
  }

  Job job_;
  Address text_;
  Address table_;
  std::array<Columns, kMaxRounds + 1> keys_;
  KernelId kernel_;
  Bytes shared_;
  unsigned resident_blocks_;
};

}  // namespace

std::unique_ptr<Pipeline> make_fused_pipeline(Runtime& runtime, const Job& job, GpuId gpu,
                                              FusedKernel kernel) {
  return std::make_unique<FusedPipeline>(runtime, job, gpu, kernel);
}

}  // namespace weft::aes
