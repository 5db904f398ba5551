#include <numeric>

#include "workloads/aes/pipelines.h"

namespace weft::aes {
namespace {

std::vector<unsigned> straight_route(std::size_t steps) {
  std::vector<unsigned> route(steps);
  std::iota(route.begin(), route.end(), 0);
  return route;
}

/// Queues for the upload, for each GPU's kernel and copy to the next, and for the download.
std::vector<GpuId> with_copy_queues(std::span<const GpuId> gpus, bool counts) {
  std::vector<GpuId> queues{counts ? gpus.back() : gpus.front()};
  queues.insert(queues.end(), gpus.begin(), gpus.end());
  queues.push_back(gpus.back());
  return queues;
}

class RoundsPipeline final : public Pipeline {
 public:
  RoundsPipeline(Runtime& runtime, const Job& job, std::span<const GpuId> gpus)
      : Pipeline(runtime, with_copy_queues(gpus, job.cipher.first_counter.has_value()),
                 straight_route(gpus.size() + 2), job.chunks()),
        job_(job) {
    for (const GpuId gpu : gpus) {
      const KernelId kernel = runtime.load_kernel(gpu, "aes_relay", "aes_rounds");
      members_.push_back(
          {kernel, runtime.allocate(gpu, job.share_size()),
           upload_table(runtime, gpu, std::as_bytes(std::span{round_table()})),
           runtime.device(gpu).sms * runtime.blocks_per_sm(kernel, {{}, {kFusedThreads}})});
    }
    // In CTR mode only the last GPU needs the text, beside the state.
    const bool counts = job.cipher.first_counter.has_value();
    output_ = counts ? runtime.allocate(gpus.back(), job.share_size()) : members_.back().state;
    input_ = counts ? output_ : members_.front().state;
  }

 private:
  struct Member {
    KernelId kernel;
    Address state;
    Address table;
    unsigned resident_blocks;
  };

  void submit(StreamId queue, const PipelineTask& task) override {
    const Job::Piece piece = job_.piece(task.chunk);
    if (task.step == 0) {
      runtime().copy(queue, input_ + piece.in_share, job_.input.at(piece.in_text),
                     piece.text_bytes);
    } else if (task.step > members_.size()) {
      runtime().copy(queue, job_.output.at(piece.in_text), output_ + piece.in_share,
                     piece.text_bytes);
    } else {
      encrypt(queue, static_cast<unsigned>(task.step - 1), piece);
    }
  }

  void encrypt(StreamId queue, unsigned index, const Job::Piece& piece) {
    const Member& member = members_[index];
    const auto members = static_cast<unsigned>(members_.size());
    const Address state = member.state + piece.in_share;
    CipherArguments cipher = cipher_arguments(job_.cipher, index, members, piece.first_block);
    cipher.table = member.table.value();
    cipher.text = ((index == 0 ? input_ : output_) + piece.in_share).value();
    const unsigned blocks =
        std::min(divide_up(piece.blocks, kFusedThreads), member.resident_blocks);
    runtime().launch_with(queue, member.kernel, {{blocks}, {kFusedThreads}},
                          Chunk{state.value(), piece.blocks}, cipher);
    if (index + 1 < members) {
      runtime().copy(queue, members_[index + 1].state + piece.in_share, state,
                     Bytes{kBlockBytes} * piece.blocks);
    }
  }

  Job job_;
  std::vector<Member> members_;
  Address input_;
  Address output_;
};

}  // namespace

std::unique_ptr<Pipeline> make_rounds_pipeline(Runtime& runtime, const Job& job,
                                               std::span<const GpuId> gpus) {
  return std::make_unique<RoundsPipeline>(runtime, job, gpus);
}

}  // namespace weft::aes
