#include "sim/trace/accel_sim/reader/block_reader.h"

#include <fmt/format.h>

#include "sim/core/text.h"

namespace weft::accel_sim {
namespace {

class TracedBlock final : public isa::BlockStream {
 public:
  TracedBlock(const std::shared_ptr<WarpStore>& store, std::vector<std::optional<PackedWarp>> warps,
              trace::Spool::Extent spooled)
      : store_(store), kinds_(store->steps.entries()), spooled_(spooled) {
    warps_.reserve(warps.size());
    for (std::optional<PackedWarp>& warp : warps) {
      warps_.emplace_back(*kinds_, store->spool, std::move(warp.value()));
    }
  }
  ~TracedBlock() override { store_->spool.release(spooled_); }
  TracedBlock(const TracedBlock&) = delete;
  TracedBlock& operator=(const TracedBlock&) = delete;

  const isa::Instruction* first(unsigned warp, const isa::Kernel& /*kernel*/) override {
    return warps_[warp].next();
  }
  isa::Step step(unsigned warp, Cycles /*clock*/, isa::MemoryAccess& access) override {
    return warps_[warp].step(access);
  }

 private:
  std::vector<WarpStream> warps_;
  std::shared_ptr<const WarpStore> store_;
  std::shared_ptr<const StepTable::Entries> kinds_;
  trace::Spool::Extent spooled_;
};

InputError unexpected_line(std::string_view wanted, std::string_view line) {
  return InputError(line.empty() ? fmt::format("expected {}, but the file ends", wanted)
                                 : fmt::format("expected {}, not {}", wanted, in_quotes(line)));
}

}  // namespace

BlockReader::BlockReader(Path path, const KernelHeader& header, StandIns& stand_ins)
    : header_(header), lines_(std::move(path)), parser_(header, stand_ins) {
  lines_.locating_errors([&] { read_header(lines_); });
}

std::unique_ptr<isa::BlockStream> BlockReader::next() {
  return lines_.locating_errors([&] { return read_block(); });
}

std::unique_ptr<isa::BlockStream> BlockReader::read_block() {
  note_block(expect("thread block"));
  const std::uint64_t spool_start = store_->spool.size();
  const unsigned count = header_.shape.warps_per_block();
  const std::string warp_range = fmt::format("a warp from 0 to {}", count - 1);
  std::vector<std::optional<PackedWarp>> warps(count);
  for (unsigned read = 0; read < count; ++read) {
    const unsigned warp = sole_number(expect("warp"), warp_range, count - 1);
    if (warps[warp]) {
      throw InputError(fmt::format("warp {} comes twice in its block", warp));
    }
    warps[warp] = read_warp();
  }
  read_past_block();
  return std::make_unique<TracedBlock>(store_, std::move(warps),
                                       trace::Spool::Extent{spool_start, store_->spool.size()});
}

PackedWarp BlockReader::read_warp() {
  const auto count = sole_number<std::uint64_t>(expect("insts"), "a count of instructions");
  KnownRoute& known = routes_[count % routes_.size()];
  if (known.route && known.route->lines() == count &&
      known.route->follow(lines_, parser_, followed_)) {
    known.misses = 0;
    return stow(followed_.bytes(), store_->spool);
  }
  // Ever more seldom while warps keep going their own ways.
  auto route = count <= Route::kMostLines && std::has_single_bit(++known.misses)
                   ? std::make_unique<Route>(header_)
                   : nullptr;
  PackedWarp warp = read_lines(count, route);
  if (route) {
    known.route = std::move(route);
  }
  return warp;
}

PackedWarp BlockReader::read_lines(std::uint64_t count, std::unique_ptr<Route>& route) {
  WarpPacker packer(header_, *store_);
  for (std::uint64_t read = 0; read < count; ++read) {
    const std::string_view line = lines_.next();
    if (line.empty() || line.front() == '#' || line.front() == 'w') {
      throw unexpected_line(fmt::format("instruction {} of the warp's {}", read + 1, count), line);
    }
    const TracedLine& parsed = parser_.parse(line);
    if (const Role role = parsed.code->opcode.role; role == Role::BulkCopy) {
      packer.add_bulk_copy(parsed);
      route.reset();
    } else if (role != Role::Marker) {
      packer.add(parsed);
    }
    if (route) {
      route->add(lines_.whole_line(), line, parsed);
    }
  }
  if (packer.is_empty()) {
    throw InputError("a warp has no instructions, not even its EXIT");
  }
  PackedWarp warp = packer.finish();
  if (route && !route->finish(packer)) {
    route.reset();
  }
  return warp;
}

void BlockReader::note_block(std::string_view place) {
  const isa::Dim3 grid = header_.shape.grid;
  const isa::Dim3 block = read_point(place);
  if (block.x >= grid.x || block.y >= grid.y || block.z >= grid.z) {
    throw InputError(fmt::format("block {} lies outside the grid of {} x {} x {}", in_quotes(place),
                                 grid.x, grid.y, grid.z));
  }
  const std::uint64_t index = (std::uint64_t{block.z} * grid.y + block.y) * grid.x + block.x;
  if (index < first_unread_ || !read_early_.insert(index).second) {
    throw InputError(fmt::format("block {} comes twice", in_quotes(place)));
  }
  while (read_early_.erase(first_unread_) != 0) {
    ++first_unread_;
  }
  ++blocks_read_;
}

void BlockReader::read_past_block() {
  if (const std::string_view line = lines_.next(); line != kEndBlock) {
    throw unexpected_line(fmt::format("{} after the last warp's instructions", kEndBlock), line);
  }
  const std::uint64_t blocks = header_.shape.grid.volume();
  const std::string_view line = lines_.next();
  if (blocks_read_ < blocks && line != kBeginBlock) {
    throw unexpected_line(
        fmt::format("{} for block {} of {}", kBeginBlock, blocks_read_ + 1, blocks), line);
  }
  if (blocks_read_ == blocks && !line.empty()) {
    throw unexpected_line("the end of the file after the grid's last block", line);
  }
}

std::string_view BlockReader::expect(std::string_view key) {
  std::string_view line = lines_.next();
  // The model places the blocks of a cluster as it does any others.
  while (key == "warp" && line.starts_with("cluster ")) {
    line = lines_.next();
  }
  if (const auto value = value_of(line, key)) {
    return *value;
  }
  throw unexpected_line(fmt::format("'{} = ...'", key), line);
}

}  // namespace weft::accel_sim
