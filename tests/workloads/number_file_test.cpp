#include "workloads/field/number_file.h"

#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

const std::string kFrMinusOne =
    "21888242871839275222246405745257275088548364400416034343698204186575808495616";
const std::string kFrModulus =
    "21888242871839275222246405745257275088548364400416034343698204186575808495617";

class NumberFiles : public testing::Test {
 protected:
  std::vector<field::Element> read(std::string_view text, field::Field which = field::Field::Fr) {
    return field::NumberFile(folder.write("n.txt", text), which).values();
  }
  std::string input(const std::string& operand, std::string_view text) {
    return "workload.input_" + operand + "=" + folder.write(operand + ".txt", text);
  }

  Scratch folder;
};

TEST_F(NumberFiles, AreReadHoweverTheyWereSaved) {
  using namespace std::string_view_literals;
  for (const std::string_view text :
       {"10\n255\n"sv, "10\n255"sv, "\xef\xbb\xbf 0XA\t\r\n\r\n  \r\n0xfF \r\n"sv,
        "010\r0x00FF\r"sv,
        "\xff\xfe"
        "1\0"
        "0\0\r\0\n\0"
        "2\0"
        "5\0"
        "5\0"sv,
        "\xfe\xff\0"
        "1\0"
        "0\0\n\0"
        "2\0"
        "5\0"
        "5"sv}) {
    EXPECT_THAT(read(text), ElementsAre(field::Element{10}, field::Element{255})) << text;
  }
}

TEST_F(NumberFiles, NameTheLineOfABadNumber) {
  const auto error_in = [&](const std::string& line) {
    return error_of([&] { read("1\r\n\r\n" + line); });
  };
  for (const std::string bad : {"12x4", "-1", "1.5", "0x", "0xfg", "ff", "1 2", "1,000", "1e9"}) {
    EXPECT_THAT(error_in(bad), HasSubstr("n.txt:3: '" + bad + "' has a bad digit"));
  }
  for (const std::string& large :
       {kFrModulus, "0x1" + std::string(64, '0'), std::string(500, '9')}) {
    EXPECT_THAT(error_in(large),
                AllOf(HasSubstr("n.txt:3: "), HasSubstr("not below the modulus of Fr")));
  }
  EXPECT_EQ(field::to_decimal(read(kFrModulus, field::Field::Fq).front()), kFrModulus);
  EXPECT_THAT(error_of([&] { read(" \n"); }), HasSubstr("no numbers"));
}

TEST_F(NumberFiles, GiveOrdinaryResultsOnEveryBackend) {
  const Strings files{input("a", "6\n" + kFrMinusOne + "\n0"),
                      input("b", "0x7\n" + kFrMinusOne + "\n1"), "workload.layout=soa",
                      "system.gpus=2", "system.gpu.sms=1"};
  const std::string differences = kFrMinusOne + "\n0\n" + kFrMinusOne + "\n";
  for (const std::string backend : {"sim", "functional", "cpu"}) {
    const auto result = [&](const Strings& more) {
      return output_of("field-ops", files + more, backend);
    };
    EXPECT_EQ(result({"workload.op=mul"}), "42\n1\n0\n");
    EXPECT_EQ(result({"workload.op=sub"}), differences);
    EXPECT_EQ(result({"workload.op=mul_add", "workload.chain=2", input("c", "1\n1\n5")}),
              "302\n" + kFrMinusOne + "\n10\n");
    EXPECT_THAT(result({"workload.op=add", "workload.output_format=hex"}),
                testing::StartsWith("0x" + std::string(63, '0') + "d\n"));
  }
}

TEST_F(NumberFiles, OneFileMayBeBothOperandsButNoReportMayReplaceIt) {
  const Strings square{input("a", "9"), "workload.input_b=" + folder.path("a.txt")};
  EXPECT_EQ(output_of("field-ops", square, "cpu"), "81\n");
  EXPECT_THAT(weftsim({"run", "field-ops", "--json", folder.path("a.txt")}, square).err,
              HasSubstr("the same file"));
  EXPECT_EQ(folder.read("a.txt"), "9");
}

TEST_F(NumberFiles, MayBeASpreadsheetsColumn) {
  EXPECT_EQ(output_of("field-ops",
                      {input("a", "# Squares\n\"6\"\n\"7\",\n"), input("b", "6;;\n;;\n7,")}, "cpu"),
            "36\n49\n");
  for (const std::string cell : {"#N/A", "\"1,000\"", "1,2", "\"1"}) {
    EXPECT_THAT(refusal_of("field-ops", {input("a", cell), input("b", "1")}),
                HasSubstr("bad digit"));
  }
}

TEST_F(NumberFiles, OfUnequalLengthsAreRefusedAtTheFirstSurplusLine) {
  EXPECT_THAT(refusal_of("field-ops", {input("a", "1\n2\n\n3\n4"), input("b", "1\n2\n")}),
              AllOf(HasSubstr("a.txt:4: the lengths differ"), HasSubstr("b.txt ends after 2")));
}

}  // namespace
}  // namespace weft::test
