#include "sim/trace/accel_sim/writer/kernel_file.h"

#include <fmt/format.h>

#include "sim/trace/accel_sim/text/kernel_header.h"

namespace weft::accel_sim {

class KernelFile::Block final : public isa::BlockObserver {
 public:
  Block(std::shared_ptr<KernelFile> file, std::uint64_t index)
      : file_(std::move(file)), index_(index), warps_(file_->shape_.warps_per_block()) {}

  [[nodiscard]] bool wants_steps() const override { return true; }

  void on_step(unsigned index, const isa::Instruction& instruction, const isa::Step& step,
               const isa::MemoryAccess& access) override {
    constexpr std::size_t kLongestTail = (8_KiB).count();
    WarpText& warp = warps_[index];
    file_->lines_->write(instruction, step.lanes, access, warp.tail);
    ++warp.lines;
    if (warp.tail.size() >= kLongestTail) {
      const std::lock_guard lock(file_->mutex_);
      file_->spool_tail(warp);
    }
    if (step.outcome == isa::Outcome::Exited && ++exited_ == warps_.size()) {
      const std::lock_guard lock(file_->mutex_);
      file_->end_block(index_, std::move(warps_));
    }
  }

 private:
  std::shared_ptr<KernelFile> file_;
  std::uint64_t index_;
  std::vector<WarpText> warps_;
  std::size_t exited_ = 0;
};

std::unique_ptr<isa::BlockObserver> KernelFile::follow(std::uint64_t block) {
  // After a refusal, other threads' blocks still come, and must be refused too.
  if (!lines_) {
    lines_ = std::make_unique<LineWriter>(*kernel_);
    file_.open(unfinished_path(), std::ios::binary);
    file_ << header_;
  }
  ++blocks_followed_;
  return std::make_unique<Block>(shared_from_this(), block);
}

void KernelFile::spool_tail(WarpText& warp) {
  warp.spooled.push_back(spool_.append(warp.tail));
  warp.tail.clear();
}

void KernelFile::end_block(std::uint64_t index, std::vector<WarpText> warps) {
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
  const bool is_whole = blocks_written_ == shape_.grid.volume();
  if (is_whole) {
    file_.close();
  }
  if (!file_ || (is_whole && std::rename(unfinished_path().c_str(), path_.c_str()) != 0)) {
    const std::string reason = std::strerror(errno);
    throw InputError(fmt::format("cannot write {}: {}", path_.string(), reason));
  }
}

void KernelFile::write_block(const std::vector<WarpText>& warps) {
  const isa::Dim3 place = shape_.grid.point(blocks_written_++);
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
