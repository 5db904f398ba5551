#pragma once

#include "sim/trace/accel_sim/reader/route.h"

namespace weft::accel_sim {

/// Reads the blocks of a kernel's file, in the file's order.
class BlockReader {
 public:
  /// `header` is the file's, and must outlive this object. Throws InputError.
  BlockReader(Path path, const KernelHeader& header, StandIns& stand_ins);

  [[nodiscard]] std::uint64_t blocks_read() const { return blocks_read_; }
  /// The block may outlive this object. Throws InputError, with the file and line.
  std::unique_ptr<isa::BlockStream> next();

 private:
  struct KnownRoute {
    std::unique_ptr<Route> route;
    unsigned misses = 0;  ///< Since a warp last took it.
  };

  std::unique_ptr<isa::BlockStream> read_block();
  PackedWarp read_warp();
  /// Also fills in the route, if one is given, or drops it if the warp cannot be followed.
  PackedWarp read_lines(std::uint64_t count, std::unique_ptr<Route>& route);
  void note_block(std::string_view place);
  void read_past_block();
  /// What follows `KEY =` in the next line.
  std::string_view expect(std::string_view key);

  const KernelHeader& header_;
  LineReader lines_;
  LineParser parser_;
  std::shared_ptr<WarpStore> store_ = std::make_shared<WarpStore>();
  std::array<KnownRoute, 13> routes_;  ///< By a warp's length, modulo their number.
  trace::Encoder followed_;
  std::uint64_t blocks_read_ = 0;
  // The blocks that have been read: all before the first that has not, and some after it.
  std::uint64_t first_unread_ = 0;
  std::set<std::uint64_t> read_early_;
};

}  // namespace weft::accel_sim
