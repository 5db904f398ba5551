#include "models/parts/part.h"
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
  expect_refusal(run_edited("system", "```yaml\nsystem"), {"e.yaml:1", "remove the ``` lines"});
  expect_refusal(run_edited("sms: 2", "sms: 0"), {"e.yaml:4: system.gpu.sms", "use 1 to 1024"});
  expect_refusal(run_edited("2 GHz", "2 GiB"), {"e.yaml:5: system.gpu.clock", "wrong unit", "MHz"});
  expect_refusal(run_edited("rtx4060ti", "e.yaml"), {"e.yaml:2: system.preset", "includes itself"});
  expect_refusal(run_edited("name: aes", "name: des"), {"e.yaml:7: workload.name", "'aes'?"});
  expect_refusal(run_edited("  name: aes\n", ""), {"workload.name", "one of aes, "});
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

TEST_F(BadInput, ASystemOrAWorkloadPastALimit) {
  const auto expect_limit = [](const char* experiment, const Strings& settings,
                               const Strings& parts) {
    expect_refusal(weftsim({"run", experiment}, settings), parts);
  };
  const char* const aes = "aes-pipeline";
  expect_limit(aes, {"system.gpus=65"}, {"system.gpus", "1 to 64"});
  expect_limit(aes, {"system.per_gpu.64=h100"}, {"command line: system.per_gpu.64", "64 GPUs"});
  expect_limit(aes, {"system.gpu.sms=1025"}, {"1 to 1024"});
  expect_limit(aes, {"system.gpu.dram.size=385GiB"}, {"to 384 GiB"});
  expect_limit(aes, {"system.gpus=64", "system.gpu.sms=1024", "system.gpu.l1.size=256KiB"},
               {"system.gpu.l1.size", "16 GiB of L1", "limit is 8 GiB"});
  expect_limit(aes, {"system.gpus=5", "system.gpu.l2.size=4GiB"},
               {"system.gpu.l2.size", "20 GiB of L2", "limit is 16 GiB"});
  expect_limit(aes, {"system.gpus=5", "system.gpu.l2.slices=1024", "system.gpu.dram.channels=1024"},
               {"system.gpu.l2.slices", "limit is 4194304"});
  expect_limit(aes, {"system.topology.switches.256=s"}, {"limit is 256"});
  expect_limit(aes, {"system.topology.links.1024.from=gpu0"}, {"limit is 1024"});
  expect_limit(aes, {"workload.size=17TiB"}, {"to 16 TiB"});
  expect_limit("field-ops", {"workload.elements=2000000001"}, {"1 to 2000000000"});
  expect_limit("field-ops", {"workload.elements=10000001", "workload.transfer=element"},
               {"launches, and the limit is 10000000"});
  expect_limit("ntt", {"workload.elements=536870912"}, {"2 to 268435456"});
}

TEST_F(BadInput, AConfigPastALimit) {
  const auto with = [&](const std::string& more) { return run_edited("1KiB\n", "1KiB\n" + more); };
  std::string keys;
  for (unsigned key = 0; key < 10'000; ++key) {
    keys += "k" + std::to_string(key) + ": 1\n";
  }
  expect_refusal(with(keys), {"e.yaml:10001", "10000 keys"});
  expect_refusal(with(std::string(1U << 20, '#')), {"limit for such a file is 1 MiB"});
  for (const std::size_t depth : {9U, 1000U}) {
    expect_refusal(with("x: " + std::string(depth, '[') + "1" + std::string(depth, ']')),
                   {"e.yaml:10", "nested 8 deep"});
  }
  expect_refusal(with(std::string(257, 'k') + ": 1"), {"e.yaml:10", "longer than 256 characters"});
  expect_refusal(with("  input: " + std::string(4097, 'f')),
                 {"e.yaml:10: workload.input", "longer than 4096 characters"});

  folder.write("1", "preset: rtx4060ti");
  for (unsigned depth = 2; depth <= 15; ++depth) {
    folder.write(std::to_string(depth), "preset: " + std::to_string(depth - 1));
  }
  EXPECT_EQ(run_edited("rtx4060ti", "14").status, 0);
  expect_refusal(run_edited("rtx4060ti", "15"), {"nested more than 16 deep"});
}

/// Whether it belongs to a part that no card has. Those of real ones have no section of their own.
bool is_invented(const std::string& key) {
  return std::ranges::any_of(extension_catalog(), [&](const ExtensionEntry& entry) {
    return entry.family == Part::kFamily &&
           key.find("." + std::string(entry.name) + ".") != std::string::npos;
  });
}

TEST(Presets, EveryNumberHasItsSource) {
  for (const std::string& name : config_names("systems")) {
    Experiment experiment = Experiment::of_system(name, {});
    const Schema schema(experiment);
    const bool has_nvlink = to_text(schema.find("system.peer_access")->value()) == "nvlink";
    for (const Parameter& parameter : schema.parameters()) {
      const bool is_number = parameter.accepts.find(" to ") != std::string::npos &&
                             !std::holds_alternative<std::monostate>(parameter.value());
      if (is_number && !is_invented(parameter.key) && parameter.key != "system.gpus" &&
          !parameter.key.ends_with("run_ahead") &&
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
              read_text(WEFT_SOURCE_DIR "/docs/reference/parameters.md", 1_MiB))
      << "run: build/weftsim describe reference > docs/reference/parameters.md";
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
