#pragma once

#include <array>

#include "sim/isa/instruction.h"

namespace weft::isa {

/// The instructions that a warp has executed before their time, as far as timing needs them.
///
/// No other warp can tell when these happen. In one go they find their registers in the host's
/// cache, where one at a time they would not.
class Lead {
 public:
  struct Entry {
    std::uint8_t threads : 7;
    bool jumps : 1;  ///< To its target.
  };

  /// Whether it uses nothing but the warp's registers, and goes on at a place that it names.
  static bool can_have(const Instruction& instruction) {
    return instruction.compute != nullptr || instruction.operation == Operation::Branch ||
           instruction.operation == Operation::MarkConvergence;
  }

  [[nodiscard]] unsigned size() const { return count_ - taken_; }
  Entry take() { return entries_[taken_++]; }

  /// Once it is empty: has `next` fill in entries, until it returns false or there is no room.
  template <class Next>
  void refill(Next next) {
    unsigned count = 0;
    while (count < entries_.size() && next(entries_[count])) {
      ++count;
    }
    count_ = static_cast<std::uint8_t>(count);
    taken_ = 0;
  }

 private:
  std::uint8_t count_ = 0;
  std::uint8_t taken_ = 0;
  std::array<Entry, 62> entries_;
};

}  // namespace weft::isa
