// `compare` on the committed measurements, which needs no card.
#include "sim/config/presets.h"
#include "sim/core/text.h"
#include "sim/report/json.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

std::string measurement(const std::string& name) { return config_folder("measurements") / name; }

class Compare : public testing::Test {
 protected:
  /// Compares one small case of the H100's file, after an edit.
  Outcome edited(std::string_view old_text, std::string_view new_text, Strings options = {}) {
    Json json = Json::parse(read_text(measurement("h100.json"), 1_MiB));
    json["cases"] = Json::array({json["cases"][0]});
    options.insert(
        options.begin(),
        {"compare", folder.write("edited.json", replaced(json.dump(), old_text, new_text))});
    return weftsim(options);
  }

  Scratch folder;
};

TEST_F(Compare, WritesEachFormatAndHoldsTheMeanToItsLimit) {
  const Outcome outcome = edited("field-mul-aos-1k", R"(=a, \"b\" <c>)",
                                 {"--csv", folder.path("t.csv"), "--json", folder.path("t.json"),
                                  "--svg", folder.path("t.svg")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("All outputs are bit-identical"));
  EXPECT_THAT(folder.read("t.csv"), HasSubstr("\"'=a, \"\"b\"\" <c>\","));
  EXPECT_THAT(folder.read("t.svg"),
              AllOf(HasSubstr("&#60;c&#62;"), testing::Not(HasSubstr("<c>"))));
  EXPECT_EQ(Json::parse(folder.read("t.json")).at("cases").size(), 1U);
  EXPECT_EQ(edited("", "", {"--max-error", "0.01"}).status, 1);
  EXPECT_EQ(edited("", "", {"--max-error", "50"}).status, 0);
}

TEST_F(Compare, NoticesOtherOutputOtherCodeAndAnotherCard) {
  EXPECT_EQ(edited("\"output_sha256\":\"", "\"output_sha256\":\"0").status, 1);
  EXPECT_THAT(edited("\"sha256\":\"", "\"sha256\":\"0").err, HasSubstr("other machine code"));
  EXPECT_THAT(edited("", "", {"--system", "h200"}).err, HasSubstr("the card differs"));
}

TEST_F(Compare, ABadFileGetsAClearErrorAndHarmsNothing) {
  const std::string whole = read_text(measurement("h100.json"), 1_MiB);
  const Strings keep{"--csv", folder.write("old.csv", "precious")};
  const auto problem = [&](const std::string& file) {
    const Outcome outcome = weftsim({"compare", file, keep[0], keep[1]});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(folder.read("old.csv"), "precious");
    return outcome.err;
  };
  EXPECT_THAT(problem(folder.path("absent.json")), HasSubstr("No such file"));
  EXPECT_THAT(problem(folder.write("cut.json", whole.substr(0, 9000))), HasSubstr("truncated"));
  EXPECT_THAT(problem(folder.write("new.json", replaced(whole, "\"schema\": 1", "\"schema\": 2"))),
              HasSubstr("upgrade weftsim"));
  EXPECT_THAT(problem(measurement("h100-readings.json")), HasSubstr("readings"));
}

TEST(SlowCards, EveryVariantGivesTheBytesThatBothCardsGave) {
  for (const char* file : {"h100-variants.json", "h200-variants.json"}) {
    const Outcome outcome = weftsim({"compare", measurement(file)});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  }
}

TEST(SlowCards, InstructionCountsEqualNsightComputes) {
  const Scratch folder;
  const std::string table = read_text(measurement("h100-instructions.csv"), 1_MiB);
  const auto lines = split(trim(table), '\n');
  ASSERT_GT(lines.size(), 10U);
  for (const std::string_view line : std::span{lines}.subspan(1)) {
    const auto cells = split(line, ',');
    Strings settings{"system.preset=h100", "system.gpus=1"};
    for (const std::string_view setting : words(cells.at(1))) {
      settings.push_back("workload." + std::string(setting));
    }
    weftsim({"run", std::string(cells[0]), "--backend", "functional", "--json", folder.path("r")},
            settings);
    EXPECT_EQ(Json::parse(folder.read("r")).at("warp_instructions").dump(), cells.at(2)) << line;
  }
}

}  // namespace
}  // namespace weft::test
