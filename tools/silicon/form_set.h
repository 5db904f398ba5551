#pragma once

#include <string_view>
#include <vector>

#include "tools/silicon/encoding.h"

namespace weft::silicon {

/// Encodings that are multiplied out, one choice after another.
class FormSet {
 public:
  FormSet() = default;
  /// One encoding for each shape, which reads those of a case's sources that `sources` names:
  /// "b", "ab" or "abc".
  FormSet(Opcode opcode, std::string_view sources, const std::vector<Shape>& shapes,
          unsigned architecture);

  /// Each encoding with each of the values.
  [[nodiscard]] FormSet each(Field bits, const std::vector<std::uint32_t>& values) const;
  [[nodiscard]] FormSet with(Field bits, std::uint32_t value) const { return each(bits, {value}); }
  [[nodiscard]] FormSet off_and_on(Field bit) const { return each(bit, {0, 1}); }
  /// Each encoding with one of the values, in turn: for choices that are too many to multiply out.
  [[nodiscard]] FormSet in_turn(Field bits, const std::vector<std::uint32_t>& values) const;
  /// Adds the encodings in which source 'a', 'b' or 'c' is negated, unless it is an immediate.
  [[nodiscard]] FormSet either_sign(char source) const;
  /// Drops those that negate both a and b. nvdisasm prints them, but a card faults on them.
  [[nodiscard]] FormSet without_two_negations() const;
  /// Adds the uniform twins of those shapes that have one.
  [[nodiscard]] FormSet and_uniform() const;
  /// Sets the field to RZ, or to URZ in a uniform instruction.
  [[nodiscard]] FormSet with_zero_register(Field bits) const;
  /// Gives the edge values, in turn, to those immediates that are still zero.
  [[nodiscard]] FormSet with_edge_immediates() const;

  friend FormSet operator+(FormSet first, const FormSet& second);

  [[nodiscard]] const std::vector<Encoding>& encodings() const { return all_; }

 private:
  std::vector<Encoding> all_;
};

}  // namespace weft::silicon
