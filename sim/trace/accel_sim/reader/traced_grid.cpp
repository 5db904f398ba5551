#include "sim/trace/accel_sim/reader/traced_grid.h"

#include "sim/isa/architecture.h"

namespace weft::accel_sim {
namespace {

/// A kernel with the name and the resources of the traced one. Its code never runs.
std::shared_ptr<const isa::Kernel> outline_of(const KernelHeader& header) {
  isa::KernelListing listing;
  listing.name = header.name;
  listing.architecture = isa::kArchitectures.front().number;
  listing.registers = header.registers;
  listing.instructions.push_back({{}, "EXIT"});
  return std::make_shared<isa::Kernel>(std::move(listing));
}

}  // namespace

TracedGrid::TracedGrid(Path path, KernelHeader header, StandIns& stand_ins)
    : Grid(outline_of(header), header.shape),
      path_(std::move(path)),
      header_(std::move(header)),
      stand_ins_(stand_ins) {}

std::unique_ptr<isa::BlockStream> TracedGrid::start_block(std::uint64_t index) {
  const std::lock_guard lock(mutex_);
  while (!waiting_.contains(index)) {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    try {
      read_block();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  return std::move(waiting_.extract(index).mapped());
}

void TracedGrid::read_block() {
  if (!reader_) {
    reader_ = std::make_unique<BlockReader>(path_, header_, stand_ins_);
  }
  const std::uint64_t number = reader_->blocks_read();
  waiting_.emplace(number, reader_->next());
  if (number + 1 == shape().grid.volume()) {
    reader_.reset();
  }
}

}  // namespace weft::accel_sim
