#pragma once

#include <map>
#include <memory>

#include "sim/isa/executor/grid.h"
#include "sim/runtime/call.h"

namespace weft {

/// A program's grids, from their making until a machine takes them.
class GridTable {
 public:
  GridId add(std::shared_ptr<isa::Grid> grid) {
    return grids_.emplace(GridId{added_++}, std::move(grid)).first->first;
  }
  std::shared_ptr<isa::Grid> take(GridId id) {
    std::shared_ptr<isa::Grid> grid = std::move(grids_.at(id));
    grids_.erase(id);
    return grid;
  }
  void clear() { grids_.clear(); }

 private:
  std::uint64_t added_ = 0;
  std::map<GridId, std::shared_ptr<isa::Grid>> grids_;
};

}  // namespace weft
