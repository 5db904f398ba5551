#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tools/lab/silicon/encoding.h"

namespace weft::silicon {

/// Encodings that are multiplied out, one choice after another.
class FormSet {
 public:
  FormSet() = default;
  /// One encoding for each shape, which reads those of a case's sources that `sources` names:
  /// "b", "ab" or "abc", each of `words` registers.
  FormSet(Opcode opcode, std::string_view sources, const std::vector<Shape>& shapes,
          unsigned architecture, unsigned words = 1);

  /// Each encoding with each of the values.
  [[nodiscard]] FormSet each(Field bits, const std::vector<std::uint32_t>& values) const;
  [[nodiscard]] FormSet with(Field bits, std::uint32_t value) const { return each(bits, {value}); }
  [[nodiscard]] FormSet off_and_on(Field bit) const { return each(bit, {0, 1}); }
  /// Each encoding with one of the values, in turn: for choices that are too many to multiply out.
  [[nodiscard]] FormSet in_turn(Field bits, const std::vector<std::uint32_t>& values) const;
  /// The same by a seeded draw, so that one choice does not follow another.
  [[nodiscard]] FormSet at_random(Field bits, const std::vector<std::uint32_t>& values) const;
  /// For a field that lies where an immediate would.
  [[nodiscard]] FormSet at_random_unless_immediate(Field bits,
                                                   const std::vector<std::uint32_t>& values) const;
  [[nodiscard]] FormSet repeated(unsigned times) const;
  /// Negates some sources, and takes the magnitude of some.
  [[nodiscard]] FormSet with_random_float_signs() const;
  /// Adds the encodings in which source 'a', 'b' or 'c' is negated, unless it is an immediate.
  [[nodiscard]] FormSet either_sign(char source) const;
  /// Drops those that negate both a and b. nvdisasm prints them, but a card faults on them.
  [[nodiscard]] FormSet without_two_negations() const;
  /// Adds the uniform twins of those shapes that have one.
  [[nodiscard]] FormSet and_uniform() const;
  /// Sets the field to RZ, or to URZ in a uniform instruction.
  [[nodiscard]] FormSet with_zero_register(Field bits) const;
  /// Gives the values, in turn, to those immediates that are still zero.
  [[nodiscard]] FormSet with_immediates(std::span<const std::uint32_t> values) const;

  friend FormSet operator+(FormSet first, const FormSet& second);

  [[nodiscard]] const std::vector<Encoding>& encodings() const { return all_; }

 private:
  std::vector<Encoding> all_;
};

}  // namespace weft::silicon
