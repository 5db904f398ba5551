#include "sim/trace/replayed_grid.h"

#include "sim/trace/step_codec.h"

namespace weft::trace {
namespace {

class ReplayedBlock final : public isa::BlockStream {
 public:
  ReplayedBlock(const isa::Grid& grid, const FrameReader& frames, FrameOffset offset)
      : frames_(frames) {
    Decoder block = frames.read(offset);
    for (unsigned index = 0; index < grid.shape().warps_per_block(); ++index) {
      Warp warp{StepCodec{grid.kernel().instructions()}, std::vector<FrameOffset>(block.count())};
      for (FrameOffset& segment : warp.segments) {
        segment = block.number();
      }
      warp.tail = block.text();
      warps_.push_back(std::move(warp));
    }
  }

  isa::Step step(unsigned index, Cycles /*clock*/, isa::MemoryAccess& access) override {
    Warp& warp = warps_[index];
    if (warp.current.at_end()) {
      warp.current = warp.next_segment < warp.segments.size()
                         ? frames_.read(warp.segments[warp.next_segment++])
                         : Decoder{std::exchange(warp.tail, {})};
    }
    return warp.codec.decode(warp.current, access);
  }

 private:
  struct Warp {
    StepCodec codec;
    std::vector<FrameOffset> segments;
    std::size_t next_segment = 0;
    std::string tail{};
    Decoder current{};
  };

  const FrameReader& frames_;
  std::vector<Warp> warps_;
};

}  // namespace

std::unique_ptr<isa::BlockStream> ReplayedGrid::start_block(std::uint64_t index) {
  if (blocks_.empty()) {
    for (Decoder table = frames_.read(block_table_); !table.at_end();) {
      blocks_.push_back(table.difference(blocks_.empty() ? 0 : blocks_.back()));
    }
    if (blocks_.size() != shape().grid.volume()) {
      throw Damaged("a launch has the wrong number of blocks");
    }
  }
  return std::make_unique<ReplayedBlock>(*this, frames_, blocks_[index]);
}

}  // namespace weft::trace
