// The policy that picks the warp which a sub-core issues.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "sim/core/enum_table.h"
#include "sim/core/policy.h"
#include "sim/isa/instruction.h"

namespace weft {

/// The execution resources of a sub-core. Several units may share one.
enum class Pipe : std::uint8_t {
  Alu,
  Multiply,
  Half,
  Single,
  Double,
  Function,
  Exchange,
  Tensor,
  Special,
  Uniform,
  Control,
  Memory,
  GlobalMemory,
  Texture
};
constexpr std::size_t kPipes = count_enumerators<Pipe>();

constexpr bool is_memory_pipe(Pipe pipe) {
  return pipe == Pipe::Memory || pipe == Pipe::GlobalMemory || pipe == Pipe::Texture;
}

struct Warp;

/// A sub-core's warps in one cycle. A warp's rank is its place among them, oldest first.
class WarpView {
 public:
  struct Entry {
    Cycles last_issue;
    Warp* warp;
    std::uint32_t serial;
    std::uint16_t block;
    Pipe pipe;
  };

  WarpView(std::span<const Entry> entries, std::uint32_t ready_ranks, Cycles cycle)
      : entries_(entries), ready_ranks_(ready_ranks), cycle_(cycle) {}

  [[nodiscard]] Cycles cycle() const { return cycle_; }
  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(entries_.size()); }
  /// There always is one.
  [[nodiscard]] unsigned oldest_ready() const {
    return static_cast<unsigned>(std::countr_zero(ready_ranks_));
  }
  [[nodiscard]] bool is_ready(unsigned rank) const { return (ready_ranks_ >> rank & 1) != 0; }
  /// A bit for each.
  [[nodiscard]] std::uint32_t ready_ranks() const { return ready_ranks_; }
  /// Counts the sub-core's warps from 1, as they come. Unlike a rank, it stays as others end.
  [[nodiscard]] std::uint32_t serial(unsigned rank) const { return entries_[rank].serial; }
  /// The one that its next instruction needs.
  [[nodiscard]] Pipe pipe(unsigned rank) const { return entries_[rank].pipe; }
  [[nodiscard]] const isa::Instruction& next_instruction(unsigned rank) const;
  /// Before its first instruction, the cycle before it came.
  [[nodiscard]] Cycles last_issue(unsigned rank) const { return entries_[rank].last_issue; }
  /// A block's warps have neighbouring ranks.
  [[nodiscard]] bool in_same_block(unsigned rank, unsigned other) const {
    return entries_[rank].block == entries_[other].block;
  }
  [[nodiscard]] unsigned index_in_block(unsigned rank) const;

 private:
  std::span<const Entry> entries_;
  std::uint32_t ready_ranks_;
  Cycles cycle_;
};

/// One for each sub-core.
class WarpScheduler : public Policy {
 public:
  static constexpr std::string_view kKind = "warp scheduler";
  static constexpr std::string_view kDefault = "oldest-block-first";

  /// Asked once. If so, the warp that issued last goes on whenever it is ready and has not yielded,
  /// without a call of `pick`.
  [[nodiscard]] virtual bool is_greedy() const { return false; }

  /// The rank of a ready warp, which then issues. Cycles in which none is ready have no call.
  virtual unsigned pick(const WarpView& warps) = 0;
};

}  // namespace weft
