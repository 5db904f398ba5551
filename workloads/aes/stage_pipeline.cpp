#include "workloads/aes/pipelines.h"

namespace weft::aes {
namespace {

enum Stage : unsigned { kSubBytes, kShiftRows, kMixColumns, kAddRoundKey };

constexpr std::array<std::string_view, kStages> kStageKernels{
    "aes_sub_bytes", "aes_shift_rows", "aes_mix_columns", "aes_add_round_key"};

std::vector<unsigned> cipher_route(unsigned rounds) {
  std::vector<unsigned> route{kAddRoundKey};
  for (unsigned round = 1; round < rounds; ++round) {
    route.insert(route.end(), {kSubBytes, kShiftRows, kMixColumns, kAddRoundKey});
  }
  route.insert(route.end(), {kSubBytes, kShiftRows, kAddRoundKey});
  return route;
}

class StagePipeline final : public Pipeline {
 public:
  StagePipeline(Runtime& runtime, const Job& job, const std::array<GpuId, kStages>& gpus)
      : Pipeline(runtime, gpus, cipher_route(job.cipher.rounds()), job.chunks()), job_(job) {
    for (unsigned stage = 0; stage < kStages; ++stage) {
      // Stages on one GPU work on the same buffer, with no copy between them.
      const auto first_here =
          static_cast<unsigned>(std::find(gpus.begin(), gpus.end(), gpus[stage]) - gpus.begin());
      states_[stage] = first_here == stage ? runtime.allocate(gpus[stage], job.share_size())
                                           : states_[first_here];
      kernels_[stage] = runtime.load_kernel(gpus[stage], "aes", kStageKernels[stage]);
    }
    text_ = job.cipher.first_counter ? runtime.allocate(gpus[kAddRoundKey], job.share_size())
                                     : states_[kAddRoundKey];
    sbox_ = upload_table(runtime, gpus[kSubBytes], std::as_bytes(std::span{sbox()}));
  }

 private:
  // A step runs its kernel, and then sends the chunk to where the next step will find it.
  void submit(StreamId queue, const PipelineTask& task) override {
    const Job::Piece piece = job_.piece(task.chunk);
    const Address state = states_[route()[task.step]] + piece.in_share;
    if (task.step == 0) {
      runtime().copy(queue, text_ + piece.in_share, job_.input.at(piece.in_text), piece.text_bytes);
    }
    launch(queue, task.step, piece, {state.value(), piece.blocks});
    if (task.step + 1 == route().size()) {
      runtime().copy(queue, job_.output.at(piece.in_text), state, piece.text_bytes);
    } else if (const Address next = states_[route()[task.step + 1]] + piece.in_share;
               next != state) {
      runtime().copy(queue, next, state, Bytes{kBlockBytes} * piece.blocks);
    }
  }

  void launch(StreamId queue, std::size_t step, const Job::Piece& piece, const Chunk& state) {
    const unsigned stage = route()[step];
    const auto launch_with = [&](const auto& arguments) {
      const isa::LaunchShape shape{{divide_up(piece.blocks, kStageThreads)}, {kStageThreads}};
      runtime().launch_with(queue, kernels_[stage], shape, arguments);
    };
    if (stage == kSubBytes) {
      launch_with(SubBytesArguments{state, sbox_.value()});
    } else if (stage == kAddRoundKey) {
      const bool counts = job_.cipher.first_counter.has_value();
      const bool is_last = step + 1 == route().size();
      launch_with(
          AddRoundKeyArguments{.state = state,
                               .key = job_.cipher.round_keys[divide_up<std::size_t>(step, kStages)],
                               .counter = job_.cipher.counter_at(piece.first_block),
                               .text = counts && is_last ? (text_ + piece.in_share).value() : 0,
                               .from_counter = counts && step == 0 ? 1U : 0U});
    } else {
      launch_with(state);
    }
  }

  Job job_;
  std::array<Address, kStages> states_;
  std::array<KernelId, kStages> kernels_{};
  Address text_;  ///< Where the plaintext goes. In ECB mode it is the first state.
  Address sbox_;
};

}  // namespace

std::unique_ptr<Pipeline> make_stage_pipeline(Runtime& runtime, const Job& job,
                                              const std::array<GpuId, kStages>& gpus) {
  return std::make_unique<StagePipeline>(runtime, job, gpus);
}

}  // namespace weft::aes
