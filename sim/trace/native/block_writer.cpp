#include "sim/trace/native/block_writer.h"

#include "sim/trace/native/step_codec.h"

namespace weft::trace {
namespace {

/// A warp's stream is written out in pieces of this size, which bounds memory on both sides.
constexpr std::size_t kSegmentBytes = (32_KiB).count();

}  // namespace

struct BlockWriter::Block {
  struct Warp {
    std::vector<FrameOffset> segments;
    Encoder tail;
  };

  [[nodiscard]] Encoder encoded() const {
    Encoder out;
    for (const Warp& warp : warps) {
      out.number(warp.segments.size());
      for (const FrameOffset segment : warp.segments) {
        out.number(segment);
      }
      out.text(warp.tail.bytes());
    }
    return out;
  }

  std::uint64_t launch;
  std::uint64_t index;
  std::uint64_t blocks_of_launch;
  std::vector<Warp> warps;
  std::vector<std::pair<unsigned, FrameWriter::Packed>> waiting_segments{};  ///< With their warps.
  std::optional<FrameWriter::Packed> packed{};  ///< At its end, unless segments still wait.
  bool has_ended = false;
  bool has_polled = false;
};

class BlockWriter::Follower final : public isa::BlockObserver {
 public:
  Follower(BlockWriter& writer, const LaunchInfo& launch, std::uint64_t index)
      : writer_(writer),
        warps_(launch.grid->shape().warps_per_block(),
               {StepCodec{launch.grid->kernel().instructions()}}),
        block_(
            std::make_shared<Block>(Block{launch.number, index, launch.grid->shape().grid.volume(),
                                          std::vector<Block::Warp>(warps_.size())})) {}

  [[nodiscard]] bool wants_steps() const override { return true; }

  void on_step(unsigned index, const isa::Instruction& instruction, const isa::Step& step,
               const isa::MemoryAccess& access) override {
    Warp& warp = warps_[index];
    if (step.lanes != 0 && instruction.access_bytes != 0) {
      note_polling(warp, instruction, access);
    }
    Encoder& tail = block_->warps[index].tail;
    warp.codec.encode(step, access, tail);
    if (tail.bytes().size() >= kSegmentBytes) {
      block_->waiting_segments.emplace_back(index, writer_.frames_.pack(tail));
      tail.clear();
      hand_in();
    }
    if (step.outcome == isa::Outcome::Exited && ++exited_ == warps_.size()) {
      block_->has_ended = true;
      if (block_->waiting_segments.empty()) {
        block_->packed = writer_.frames_.pack(block_->encoded());
      }
      hand_in();
    }
  }

 private:
  struct Warp {
    StepCodec codec;
    std::pair<const isa::Instruction*, std::uint64_t> last_strong_read{};
  };

  // A read of system scope counts even if it comes only once: that may have been luck.
  void note_polling(Warp& warp, const isa::Instruction& instruction,
                    const isa::MemoryAccess& access) {
    if (instruction.operation == isa::Operation::Atomic &&
        access.atomic.kind == isa::AtomicKind::Wait) {
      throw InputError(
          "--record-trace: the wait unit compares data, and a trace has none; "
          "record sync spinlock instead");
    }
    // What another block does to a barrier is waited for in a loop.
    block_->has_polled |= access.peers != 0 && !instruction.modifiers.generic;
    if (instruction.operation != isa::Operation::Store && instruction.scope != isa::Scope::Sm &&
        instruction.result != isa::kDiscardRow) {
      const std::pair read{&instruction, access.addresses[isa::lowest_lane(access.lanes)]};
      block_->has_polled |= instruction.scope == isa::Scope::System ||
                            std::exchange(warp.last_strong_read, read) == read;
    }
  }

  void hand_in() {
    const std::lock_guard lock(writer_.waiting_mutex_);
    writer_.waiting_.try_emplace({block_->launch, block_->index}, block_);
  }

  BlockWriter& writer_;
  std::vector<Warp> warps_;
  std::shared_ptr<Block> block_;
  std::size_t exited_ = 0;
};

std::unique_ptr<isa::BlockObserver> BlockWriter::follow(const LaunchInfo& launch,
                                                        std::uint64_t block) {
  return std::make_unique<Follower>(*this, launch, block);
}

void BlockWriter::write_waiting() {
  for (const auto& [place, block] : std::exchange(waiting_, {})) {
    for (const auto& [warp, segment] : std::exchange(block->waiting_segments, {})) {
      block->warps[warp].segments.push_back(frames_.write(segment));
    }
    if (block->has_ended) {
      write_end(*block);
    }
  }
}

void BlockWriter::write_end(const Block& block) {
  has_polled_ |= block.has_polled;
  OpenLaunch& open = open_[block.launch];
  open.blocks.resize(block.blocks_of_launch);
  open.blocks[block.index] =
      block.packed ? frames_.write(*block.packed) : frames_.write(block.encoded());
  if (++open.written < open.blocks.size()) {
    return;
  }
  Encoder table;
  FrameOffset previous = 0;
  for (const FrameOffset next : open.blocks) {
    table.difference(next, std::exchange(previous, next));
  }
  tables_[block.launch] = frames_.write(table);
  open_.erase(block.launch);
}

}  // namespace weft::trace
