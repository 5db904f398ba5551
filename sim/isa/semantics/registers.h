#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "sim/isa/instruction.h"

namespace weft::isa {

/// Rows that start as zero. A vector of them would be slower, both to allocate and to clear.
class ZeroedRows {
 public:
  explicit ZeroedRows(std::size_t count) : bytes_(count * sizeof(Lanes) + alignof(Lanes)) {
    void* start = bytes_.data();
    std::size_t room = bytes_.size();
    rows_ = {static_cast<Lanes*>(std::align(alignof(Lanes), count * sizeof(Lanes), start, room)),
             count};
  }
  ZeroedRows(const ZeroedRows&) = delete;
  ZeroedRows& operator=(const ZeroedRows&) = delete;
  ~ZeroedRows() = default;

  [[nodiscard]] std::span<Lanes> part(std::size_t first, std::size_t count) const {
    return rows_.subspan(first, count);
  }

 private:
  std::vector<std::byte> bytes_;
  std::span<Lanes> rows_;
};

/// What a store of RZ reads. Nothing writes them.
inline std::array<Lanes, 4> zero_rows{};

/// A warp's registers and predicates, and its view of the launch's literals.
///
/// A uniform register is a row with the same value in every lane, and a uniform predicate
/// such a mask. Uniform instructions therefore need no code of their own.
class Registers {
 public:
  /// Both spans must outlive this object.
  Registers(std::span<Lanes> rows, std::span<const Lanes> literals)
      : tables_{literals.data(), rows.data()}, rows_(rows.data()) {
    predicates_[kTruePredicate] = kAllLanes;
  }

  Lanes& row(Row index) { return rows_[index]; }
  /// The data of a store or an atomic.
  Lanes* stored(Row first) { return first == kDiscardRow ? zero_rows.data() : &rows_[first]; }

  /// The operand's row, without its sign.
  [[nodiscard]] const Lanes& operator[](Operand operand) const {
    return tables_[operand.table][operand.row];
  }

  [[nodiscard]] LaneMask operator[](Predicate predicate) const {
    return predicates_[predicate.index] ^ (predicate.negated ? kAllLanes : 0);
  }

  void set_predicate(std::uint8_t index, LaneMask value, LaneMask lanes) {
    predicates_[index] = (predicates_[index] & ~lanes) | (value & lanes);
  }

 private:
  std::array<const Lanes*, 2> tables_;
  Lanes* rows_;
  std::array<LaneMask, kPredicates> predicates_{};
};

}  // namespace weft::isa
