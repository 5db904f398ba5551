#include "sim/trace/accel_sim/writer/exporting_grid.h"

#include <fmt/format.h>

#include "sim/trace/accel_sim/text/kernel_header.h"

namespace weft::accel_sim {

class ExportingGrid::Block final : public isa::BlockStream {
 public:
  Block(ExportingGrid& grid, std::uint64_t index)
      : grid_(grid),
        index_(index),
        live_(grid.live_->start_block(index)),
        warps_(grid.shape().warps_per_block()),
        next_(warps_.size(), grid.kernel().instructions().data()) {}

  isa::Step step(unsigned index, Cycles clock, isa::MemoryAccess& access) override {
    constexpr std::size_t kLongestTail = (8_KiB).count();
    const isa::Step step = live_->step(index, clock, access);
    WarpText& warp = warps_[index];
    grid_.lines_->write(*std::exchange(next_[index], step.next), step.lanes, access, warp.tail);
    ++warp.lines;
    if (warp.tail.size() >= kLongestTail) {
      grid_.spool_tail(warp);
    }
    if (step.outcome == isa::Outcome::Exited && ++exited_ == next_.size()) {
      grid_.end_block(index_, std::move(warps_));
    }
    return step;
  }

  void seat(unsigned warp, isa::Seat seat) override { live_->seat(warp, seat); }

 private:
  ExportingGrid& grid_;
  std::uint64_t index_;
  std::unique_ptr<isa::BlockStream> live_;
  std::vector<WarpText> warps_;
  std::vector<const isa::Instruction*> next_;
  std::size_t exited_ = 0;
};

std::unique_ptr<isa::BlockStream> ExportingGrid::start_block(std::uint64_t index) {
  if (!lines_) {
    lines_ = std::make_unique<LineWriter>(kernel());
    file_.open(unfinished_path(), std::ios::binary);
    file_ << header_;
  }
  return std::make_unique<Block>(*this, index);
}

void ExportingGrid::spool_tail(WarpText& warp) {
  warp.spooled.push_back(spool_.append(warp.tail));
  warp.tail.clear();
}

void ExportingGrid::end_block(std::uint64_t index, std::vector<WarpText> warps) {
  if (index != blocks_written_) {
    for (WarpText& warp : warps) {
      spool_tail(warp);
      warp.tail.shrink_to_fit();
    }
  }
  ended_early_.emplace(index, std::move(warps));
  while (const auto block = ended_early_.extract(blocks_written_)) {
    write_block(block.mapped());
  }
  const bool is_whole = blocks_written_ == shape().grid.volume();
  if (is_whole) {
    file_.close();
  }
  if (!file_ || (is_whole && std::rename(unfinished_path().c_str(), path_.c_str()) != 0)) {
    const std::string reason = std::strerror(errno);
    throw InputError(fmt::format("cannot write {}: {}", path_.string(), reason));
  }
}

void ExportingGrid::write_block(const std::vector<WarpText>& warps) {
  const isa::Dim3 place = shape().grid.point(blocks_written_++);
  file_ << fmt::format("\n{}\n\nthread block = {},{},{}\n", kBeginBlock, place.x, place.y, place.z);
  for (std::size_t index = 0; index < warps.size(); ++index) {
    file_ << fmt::format("\nwarp = {}\ninsts = {}\n", index, warps[index].lines);
    for (const trace::Spool::Extent piece : warps[index].spooled) {
      file_ << spool_.read(piece);
      spool_.release(piece);
    }
    file_ << warps[index].tail;
  }
  file_ << fmt::format("\n{}\n", kEndBlock);
}

}  // namespace weft::accel_sim
