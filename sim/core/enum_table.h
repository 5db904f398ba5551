// Tables with a row for each value of an enumeration, so that nothing rests on the values' order.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace weft {

/// C++20 cannot list enumerators, but GCC and Clang spell a value that has no name as a number.
template <auto Value>
consteval bool is_enumerator() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  const char before_digits = signature[signature.find_last_not_of("0123456789]")];
  return before_digits != ')' && before_digits != ' ';
}

/// For an `enum class` whose values count up from zero.
template <class Enum, std::size_t Counted = 0>
consteval std::size_t count_enumerators() {
  if constexpr (is_enumerator<static_cast<Enum>(Counted)>()) {
    return count_enumerators<Enum, Counted + 1>();
  } else {
    return Counted;
  }
}

/// The rows may come in any order. A missing or repeated one throws std::logic_error, so a
/// `constexpr` table with that fault does not compile.
template <class Enum, class Value>
class EnumTable {
 public:
  struct Row {
    Enum key;
    Value value;
  };

  constexpr EnumTable(std::initializer_list<Row> rows) {
    if (rows.size() != kRows) {
      throw std::logic_error("a table needs one row for each enumerator");
    }
    std::array<bool, kRows> is_filled{};
    for (const Row& row : rows) {
      const auto index = static_cast<std::size_t>(row.key);
      if (is_filled.at(index)) {
        throw std::logic_error("a table has two rows for one enumerator");
      }
      is_filled[index] = true;
      values_[index] = row.value;
    }
  }

  [[nodiscard]] constexpr const Value& operator[](Enum key) const {
    return values_[static_cast<std::size_t>(key)];
  }

 private:
  static constexpr std::size_t kRows = count_enumerators<Enum>();

  std::array<Value, kRows> values_{};
};

}  // namespace weft
