#include "sim/config/presets.h"
#include "sim/config/yaml_reader.h"
#include "sim/core/schema.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

struct CacheParams {
  Bytes size = 1_KiB;
  unsigned ways = 4;

  void describe(Schema& schema) {
    schema.number("size", size, {1_B, 1_GiB}, "");
    schema.number("ways", ways, {1, 16}, "");
  }
  void validate() const {
    if (size.count() % ways != 0) {
      throw SettingError("ways", "must divide the size");
    }
  }
};

struct ChipParams {
  CacheParams cache;
  Path input;

  void describe(Schema& schema) {
    schema.group("cache", cache);
    schema.path("input", input, "");
  }
};

class Config : public testing::Test {
 protected:
  ChipParams load(std::string_view yaml, const std::vector<std::string>& assignments = {}) {
    Settings settings = read_yaml(folder.write("chip.yaml", yaml));
    settings.assign_all(assignments);
    ChipParams params;
    settings.apply_to(Schema(params));
    return params;
  }
  std::string problem(std::string_view yaml) {
    return error_of([&] { load(yaml); });
  }
  std::string value_after_presets(std::string_view yaml, std::string_view key) {
    return *expand_presets(read_yaml(folder.write("top.yaml", yaml))).find(key)->value;
  }

  Scratch folder;
};

TEST_F(Config, AcceptsFilesAsEditorsSaveThem) {
  for (const char* yaml :
       {"cache: {size: 2KiB}", "\ufeffcache:\r\n  size: 2 KiB\r\n", "cache:\r  size: 2 KiB\r",
        "cache:\n\u00a0 size:\u00a02\u00a0KiB\n", "cache.size: '2 KiB'\n",
        "---\nversion: 1\ncache:\n  size: 2 KiB  # two\ninput:\n...\n",
        "cache:\n  <<: {size: 2 KiB}\n"}) {
    EXPECT_EQ(load(yaml).cache.size, 2_KiB) << yaml;
  }
  EXPECT_EQ(load("cache:\n").cache.size, 1_KiB);
}

TEST_F(Config, TheCommandLineWins) {
  EXPECT_EQ(load("cache: {ways: 2}", {"cache.ways=16", "cache.ways = 8"}).cache.ways, 8U);
  EXPECT_THAT(error_of([&] { load("cache:", {"cache.ways"}); }), HasSubstr("KEY=VALUE"));
}

TEST_F(Config, APathIsRelativeToWhereItWasWritten) {
  EXPECT_EQ(load("input: data.bin").input, folder.path("data.bin"));
  EXPECT_EQ(load("input: data.bin", {"input=other.bin"}).input, "other.bin");
}

TEST_F(Config, ErrorsHaveFileLineKeyAndRemedy) {
  EXPECT_THAT(problem("cache:\n  size: 1 KiB\n  wyas: 2"),
              AllOf(HasSubstr("chip.yaml:3: cache.wyas"), HasSubstr("did you mean 'ways'?")));
  EXPECT_THAT(problem("ways: 2"), HasSubstr("did you mean 'cache.ways'?"));
  EXPECT_THAT(problem("cache:\n  ways: 0"),
              HasSubstr(":2: cache.ways: 0 is out of range; use 1 to 16"));
  EXPECT_THAT(problem("cache:\n  ways: 3"), HasSubstr(":2: cache.ways: must divide"));
  EXPECT_THAT(problem("cache:\n  ways:\n"), HasSubstr("value is missing"));
  EXPECT_THAT(problem("cache: 3"), HasSubstr("size, ways"));
  EXPECT_THAT(problem("cache:\n  ways: 2\n  ways: 4"),
              HasSubstr(":3: cache.ways: already set on line 2"));
  EXPECT_THAT(problem("cache:\n  ways: [1, 2]"), HasSubstr("a list"));
  EXPECT_THAT(problem("cache: {ways: 2\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(problem("cache:\n\tways: 2\n"), HasSubstr("tabs"));
  EXPECT_THAT(problem("version: 2"), HasSubstr("upgrade"));
  EXPECT_THAT(problem("# nothing\n"), HasSubstr("no settings"));
  EXPECT_THAT(problem("a: &a {b: *a}"), HasSubstr("nested"));
}

TEST_F(Config, SettingsBesideAPresetOverrideIt) {
  folder.write("base.yaml", "preset: h100\ngpu: {sms: 7}\ngpus: 3");
  EXPECT_EQ(value_after_presets("system: {gpus: 2, preset: base.yaml}", "system.gpus"), "2");
  EXPECT_EQ(value_after_presets("system: base.yaml", "system.gpu.sms"), "7");
  EXPECT_EQ(value_after_presets("system: base.yaml", "system.gpu.name"), "H100");
  EXPECT_EQ(value_after_presets("system: {preset: h100, gpu: {preset: h200}}", "system.gpu.name"),
            "H200");
}

TEST_F(Config, APresetCannotIncludeItself) {
  folder.write("a.yaml", "preset: b.yaml");
  folder.write("b.yaml", "gpus: 2\npreset: ./a.yaml");
  EXPECT_THAT(error_of([&] { value_after_presets("system: a.yaml", ""); }),
              AllOf(HasSubstr("b.yaml:2: system.preset"), HasSubstr("includes itself")));
  EXPECT_THAT(error_of([&] { value_after_presets("system: h101", ""); }), HasSubstr("'h100'?"));
}

}  // namespace
}  // namespace weft::test
