// The operands that every arithmetic form is run on, and where the form finds them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace weft::silicon {

// Each number names both an ordinary register or predicate and the uniform one.
constexpr unsigned kSourceRegister = 8;  ///< The first of `kSourceWords`.
constexpr unsigned kSourceWords = 6;
constexpr unsigned kResultRegister = 16;  ///< The first of two.
constexpr unsigned kSourcePredicate = 2;  ///< The first of three. Results go to 0 and 1.
constexpr unsigned kGuardPredicate = 5;
constexpr unsigned kCasePredicates = 7;
/// What the result registers hold beforehand.
constexpr std::uint32_t kUnwritten = 0xdead'beef;
/// Where the case lies among the harness's parameters, for forms that read constant bank 0.
constexpr unsigned kCaseOffset = 8;
constexpr unsigned kCasesPerForm = 1024;

struct Case {
  /// a, b and c, in a word each or in a pair each. A 64-bit c may also follow a 32-bit a and b.
  std::array<std::uint32_t, kSourceWords> sources;
  std::uint32_t predicates;  ///< Bit n is predicate n.
};

struct CaseResult {
  std::array<std::uint32_t, 2> registers;
  std::array<std::uint32_t, 2> predicates;

  friend bool operator==(const CaseResult&, const CaseResult&) = default;
};

/// What a form takes its sources for.
enum class CaseKind : std::uint8_t { Integers, Halves, Bfloats, Singles, Doubles };
constexpr std::array<std::string_view, 5> kCaseKindNames{"integers", "halves", "bfloats", "singles",
                                                         "doubles"};

/// Recordings hold only results, so any change to these needs a new `kRecordingVersion`.
const std::vector<Case>& cases(CaseKind kind);

/// Values at which carries, signs, shift distances and byte selectors change their behaviour.
constexpr std::array<std::uint32_t, 17> kEdgeValues{
    0,      1,      2,        31,     32,          33,          63,          64,         65,
    0x7f80, 0xb9e4, 0x1'0000, 0xffff, 0x7fff'ffff, 0x8000'0000, 0xffff'fffe, 0xffff'ffff};

}  // namespace weft::silicon
