#include "sim/config/presets.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

void expect_refusal(const Outcome& outcome, const Strings& parts) {
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
  for (const std::string& part : parts) {
    EXPECT_THAT(outcome.err, HasSubstr(part));
  }
}

class BadInput : public testing::Test {
 protected:
  Outcome run_edited(std::string_view old_text, std::string_view new_text) {
    const std::string good =
        "system:\n  preset: rtx4060ti\n  gpu:\n    sms: 2\n    clock: 2 GHz\nworkload:\n  name: "
        "aes\n"
        "  key: 00112233445566778899001122334455\n  size: 1KiB\n";
    return weftsim({"run", folder.write("e.yaml", replaced(good, old_text, new_text))});
  }

  Scratch folder;
};

TEST_F(BadInput, GetsOneMessageWithFileLineKeyAndRemedy) {
  folder.write("odd", "seventeen bytes..");
  folder.write("empty", "");
  expect_refusal(run_edited("sms", "smss"), {"e.yaml:4: system.gpu.smss", "did you mean 'sms'?"});
  expect_refusal(run_edited("workload", "worklaod"), {"e.yaml:", "did you mean 'workload'?"});
  expect_refusal(run_edited("sms: 2", "sms: 18x7"),
                 {"e.yaml:4: system.gpu.sms", "'18x7'", "such as"});
  expect_refusal(run_edited("sms: 2", "sms: 0"), {"e.yaml:4: system.gpu.sms", "use 1 to 1024"});
  expect_refusal(run_edited("2 GHz", "2 GiB"), {"e.yaml:5: system.gpu.clock", "wrong unit", "MHz"});
  expect_refusal(run_edited("rtx4060ti", "e.yaml"), {"e.yaml:2: system.preset", "includes itself"});
  expect_refusal(run_edited("name: aes", "name: des"), {"e.yaml:7: workload.name", "'aes'?"});
  expect_refusal(run_edited("  name: aes\n", ""), {"workload.name", "aes or field"});
  expect_refusal(run_edited("4455\n", "44\n"),
                 {"e.yaml:8: workload.key", "32 or 48 or 64 hex digits"});
  expect_refusal(run_edited("1KiB", "1000"), {"e.yaml:9: workload.size", "multiple of 16", "1008"});
  expect_refusal(run_edited("size: 1KiB", "input: odd"), {"e.yaml:9: workload.input", "mode ctr"});
  expect_refusal(run_edited("size: 1KiB", "input: empty"), {"e.yaml:9: workload.input", "empty"});
  expect_refusal(run_edited("size: 1KiB", "input: absent"),
                 {"e.yaml:9: workload.input", "No such file"});
  expect_refusal(run_edited("size: 1KiB", "output: no/file"),
                 {"e.yaml:9: workload.output", "cannot write"});
  expect_refusal(run_edited("size: 1KiB", "mode: ctr"), {"e.yaml:9: workload.mode", "set iv"});
  expect_refusal(run_edited("size: 1KiB", "chunk: 16"),
                 {"e.yaml:9: workload.chunk", "at least 64 B"});
  expect_refusal(run_edited("1KiB", "17 GiB"), {"e.yaml:9: workload.size", "16 GiB", "less data"});
  expect_refusal(run_edited("sms: 2", "sm: {warps: 4}"),
                 {"e.yaml:4: system.gpu.sm.warps", "raise it"});
  expect_refusal(weftsim({"run", "field-ops"}, {"workload.elements=2e9"}),
                 {"command line: workload.elements"});
}

TEST_F(BadInput, AKeyOfDigitsAloneKeepsItsZeros) {
  const Outcome outcome = run_edited("1KiB\n", "1KiB\r\n");
  EXPECT_THAT(outcome.out, HasSubstr("verified")) << outcome.err;
  EXPECT_THAT(weftsim({"describe", folder.path("e.yaml")}).out,
              HasSubstr("workload.key: 00112233445566778899001122334455"));
}

TEST_F(BadInput, OnTheCommandLine) {
  const std::string file = folder.write("data", "sixteen bytes...");
  expect_refusal(weftsim({"rnu"}), {"did you mean 'run'?"});
  expect_refusal(weftsim({"run"}), {"needs EXPERIMENT.yaml"});
  expect_refusal(weftsim({"run", "absent.yaml"}), {"cannot read absent.yaml"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--jsno", "x"}), {"did you mean '--json'?"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--json"}), {"--json"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--set", "workload.size=1", "MiB"}), {"quotes"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--backend", "simm"}), {"--backend", "'sim'?"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--max-time", "5"}), {"--max-time", "no unit"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--json", file, "--timeline", file}),
                 {"same file"});
  expect_refusal(weftsim({"run", "aes-pipeline", "--json", file}, {"workload.input=" + file}),
                 {"same file"});
  expect_refusal(weftsim({"replay", file}), {"--system"});
  expect_refusal(weftsim({"replay", file, "--system", "h100"}), {"not a weftsim trace"});
  EXPECT_EQ(folder.read("data"), "sixteen bytes...");
}

TEST(Presets, EveryNumberHasItsSource) {
  for (const std::string& name : config_names("systems")) {
    Experiment experiment = Experiment::of_system(name, {});
    const Schema schema(experiment);
    const bool has_nvlink = to_text(schema.find("system.peer_access")->value()) == "nvlink";
    for (const Parameter& parameter : schema.parameters()) {
      const bool is_number = parameter.accepts.find(" to ") != std::string::npos;
      if (is_number && parameter.key != "system.gpus" && !parameter.key.ends_with("run_ahead") &&
          (has_nvlink || !parameter.key.starts_with("system.nvlink"))) {
        const Setting* setting = experiment.settings().find(parameter.key);
        EXPECT_THAT(setting != nullptr ? setting->remark : "",
                    testing::ContainsRegex("^(measured|published|derived|fitted|assumed)"))
            << name << ": " << parameter.key;
      }
    }
  }
}

TEST(Docs, TheReferencePageIsCurrent) {
  EXPECT_TRUE(weftsim({"describe", "reference"}).out ==
              read_text(WEFT_SOURCE_DIR "/docs/reference.md", 1_MiB))
      << "run: build/weftsim describe reference > docs/reference.md";
}

TEST(Help, ListsWhatThereIs) {
  EXPECT_THAT(weftsim({"list"}).out,
              AllOf(HasSubstr("aes-pipeline"), HasSubstr("h200"), HasSubstr("field")));
  EXPECT_THAT(weftsim({"describe", "h100"}).out, HasSubstr("system.gpu.sms: 132\n"));
  EXPECT_THAT(weftsim({"describe", "field"}).out, HasSubstr("add, sub, mul"));
  EXPECT_THAT(weftsim({"run", "--help"}).out, HasSubstr("--record-trace"));
}

}  // namespace
}  // namespace weft::test
