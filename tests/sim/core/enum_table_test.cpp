#include "sim/core/enum_table.h"

#include <gtest/gtest.h>

#include <cstdint>

namespace weft::test {
namespace {

enum class Width : std::uint8_t { Byte, Bits16, Bits32 };
using BytesByWidth = EnumTable<Width, int>;

TEST(EnumTable, CountsEnumeratorsWhoseNamesEndInDigits) {
  EXPECT_EQ(count_enumerators<Width>(), 3U);
}

TEST(EnumTable, TakesRowsInAnyOrder) {
  constexpr BytesByWidth kBytes{{Width::Bits32, 4}, {Width::Byte, 1}, {Width::Bits16, 2}};
  EXPECT_EQ(kBytes[Width::Byte], 1);
  EXPECT_EQ(kBytes[Width::Bits16], 2);
  EXPECT_EQ(kBytes[Width::Bits32], 4);
}

TEST(EnumTable, RefusesAMissingOrRepeatedRow) {
  EXPECT_THROW((BytesByWidth{{Width::Byte, 1}, {Width::Bits16, 2}}), std::logic_error);
  EXPECT_THROW((BytesByWidth{{Width::Byte, 1}, {Width::Bits16, 2}, {Width::Byte, 4}}),
               std::logic_error);
}

}  // namespace
}  // namespace weft::test
