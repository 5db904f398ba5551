// No output replaces an input or another output, and the standard streams keep what they have.
#include "sim/core/file_guard.h"
#include "sim/report/json.h"
#include "tests/tools/sweep_fixture.h"

namespace weft::test {
namespace {

class LostFiles : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("e.yaml", "system: {preset: mine.yaml}\nworkload: {name: field, elements: 1}\n");
    folder.write("mine.yaml", "preset: h100\ngpu: {preset: gpu.yaml}\n");
    folder.write("gpu.yaml", "preset: h100\nsms: 1\n");
    folder.write("s.yaml", "experiment: e.yaml\nbackend: cpu\naxes: {workload.seed: [1]}\n");
    folder.write("a", "6\n");
  }

  /// Runs a shell's line, in which `weftsim` is the built one and `run` a tiny run of e.yaml.
  Outcome shell(const std::string& line) {
    return run_tool(
        {"sh", "-c",
         R"(PATH=$0:$PATH; run() { weftsim run e.yaml --backend functional "$@"; }; )" + line,
         program_directory()},
        folder.path());
  }

  void expect_kept(const std::string& file, const std::string& line,
                   const std::string& complaint = "the same file") {
    const std::string before = folder.read(file);
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr(complaint), testing::Not(HasSubstr("Result  "))))
        << line;
    EXPECT_TRUE(folder.read(file) == before) << line;
  }

  Scratch folder;
};

TEST_F(LostFiles, AnInputIsKnownByAnyName) {
  ASSERT_EQ(shell("mkdir -p d/e && ln e.yaml hard && ln -s ../e.yaml d/soft && ln -s d/e e").status,
            0);
  for (const std::string name :
       {"hard", "d/soft", "e/../soft", "d/../e.yaml", "/dev/fd/3 3>> e.yaml",
        "/dev/stdout >> e.yaml", "- >> e.yaml", "other >> e.yaml"}) {
    expect_kept("e.yaml", "run --json " + name);
  }
  expect_kept("e.yaml", "weftsim run /dev/stdin --html e.yaml < e.yaml");
}

TEST_F(LostFiles, ARunKeepsAllThatItReads) {
  const std::string inputs = "run --set workload.input_a=a --set workload.input_b=a ";
  expect_kept("mine.yaml", "run --record-trace mine.yaml");
  expect_kept("gpu.yaml", "run --set workload.output=gpu.yaml");
  expect_kept("a", inputs + "--set workload.output=a");
  std::filesystem::copy(data_directory() / "workloads/listings/field.sm_90.sass", folder.path());
  expect_kept("field.sm_90.sass", "run --listings . --json field.sm_90.sass");
  std::filesystem::copy(program_directory() / "tests/thrash.so", folder.path());
  expect_kept("thrash.so", "run --plugin thrash.so --set workload.output=thrash.so");
  folder.write("kernel-7.traceg", "preset: h100");
  expect_kept("kernel-7.traceg",
              "run --set system.preset=kernel-7.traceg --record-trace kernelslist.g");
}

TEST_F(LostFiles, TheOtherCommandsDoToo) {
  ASSERT_EQ(shell("run --record-trace t && run --record-trace d/kernelslist.g").status, 0);
  expect_kept("gpu.yaml", "weftsim replay t --system e.yaml --json gpu.yaml");
  expect_kept("d/kernel-1.traceg", "weftsim replay d --system h100 --html d/kernel-1.traceg");
  expect_kept("gpu.yaml", "weftsim measure e.yaml --out gpu.yaml");
  expect_kept("gpu.yaml", "weftsim compare --system mine.yaml --csv gpu.yaml");
  expect_kept("gpu.yaml", "weftsim calibrate --base mine.yaml --out gpu.yaml");
  expect_kept("gpu.yaml", "weftsim sweep s.yaml --html gpu.yaml");
  EXPECT_FALSE(std::filesystem::exists(folder.path("s-results")));
}

TEST_F(LostFiles, AProgramKeepsItselfAndWhatItIsGiven) {
  const std::string exec = "weftsim exec --system h100 --json ";
  for (const char* command : {"cat a", "dd if=a", "grep -fa", "sh -c 'cat ./a'", "cat < a"}) {
    expect_kept("a", exec + "a -- " + command);
  }
  ASSERT_EQ(shell("echo '#!/bin/sh' > job && chmod +x job && cp /bin/sh helper").status, 0);
  expect_kept("job", "PATH=$PWD:$PATH; mkdir d; cd d; " + exec + "../job -- job");
  expect_kept("helper", exec + "helper -- ./job", "a program or a library");
}

TEST_F(LostFiles, ASweepsFolderHoldsNoInputAndNoOtherOutput) {
  ASSERT_EQ(shell("weftsim sweep s.yaml --out o --html o/page.html").status, 0);
  expect_kept("o/results.csv", "weftsim sweep s.yaml --out o --html o/results.csv");
  expect_kept("o/sweep.json", "weftsim sweep s.yaml --out o --html o/points/../sweep.json");
  folder.write("o/plots/time_s.svg", "6\n");
  expect_kept("o/plots/time_s.svg",
              "weftsim sweep s.yaml --out o --set workload.input_a=o/plots/time_s.svg "
              "--set workload.input_b=a");
  expect_kept("e.yaml", "ln -sf ../e.yaml o/results.csv; weftsim sweep s.yaml --out o");
}

TEST_F(LostFiles, TwoOutputsCannotShareAFile) {
  for (const std::string options :
       {"--json new --html link", "--json new --set workload.output=./new", "--json - --html -",
        "--json - --html /dev/stdout", "--json a >> a", "--json a --html /dev/fd/3 3>> a",
        "--record-trace kernelslist.g --json kernel-1.traceg"}) {
    expect_kept("a", "ln -sf new link; run " + options);
  }
  EXPECT_EQ(shell("run --json /dev/null --html /dev/null > /dev/null").status, 0);
}

TEST_F(LostFiles, ADanglingLinkGetsItsTarget) {
  EXPECT_EQ(shell("mkdir d; ln -s new d/link; ln -s d/link link; run --json link").status, 0);
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link")));
  EXPECT_EQ(Json::parse(folder.read("d/new")).at("verified"), true);
  expect_kept("a", "ln -s circle circle; run --json circle", "symbolic links");
}

TEST_F(LostFiles, ALogKeepsItsTextAndGetsTheSummary) {
  EXPECT_EQ(shell("run --json /dev/stdout >> a").status, 0);
  EXPECT_THAT(folder.read("a"), AllOf(testing::StartsWith("6\nWorkload"), HasSubstr("\nResult "),
                                      testing::EndsWith("}\n")));
  expect_kept("a", "run --json /dev/stdin < a", "cannot write /dev/stdin");
  expect_kept("a", "exec 3>&-; run --json a --html /dev/fd/3", "cannot write /dev/fd/3");
}

TEST_F(LostFiles, ADashHasStandardOutputToItself) {
  EXPECT_THAT(shell("run --json - > out").out, HasSubstr("Result "));
  EXPECT_EQ(Json::parse(folder.read("out")).at("verified"), true);
  EXPECT_THAT(shell("weftsim exec --system h100 --json - -- echo hello > out").out,
              testing::StartsWith("hello\n"));
  EXPECT_EQ(Json::parse(folder.read("out")).at("exit_status"), 0);
  folder.write("d/e.yaml",
               "system: h100\nworkload: {name: field, input_a: ../a, input_b: ../a, output: '-'}");
  EXPECT_EQ(shell("weftsim run d/e.yaml --backend cpu > out").status, 0);
  EXPECT_EQ(folder.read("out"), "36\n");
  EXPECT_EQ(shell("weftsim sweep s.yaml --out -").status, 2);
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains("-")));
}

TEST_F(LostFiles, AFailedWriteToStandardOutputIsAnError) {
  for (const char* line : {"run > /dev/full", "weftsim list > /dev/full", "run --json out >&-"}) {
    expect_kept("a", line, "cannot write to standard output");
  }
  EXPECT_EQ(Json::parse(folder.read("out")).at("verified"), true);
  const Outcome unread = shell("mkfifo pipe; exec 3<> pipe 4> pipe 3<&-; run >&4");
  EXPECT_EQ(unread.status, 2);
  EXPECT_EQ(unread.out, "");
}

TEST(FileGuard, AFileThatIsReadAfterItsOutputWasOpenedIsKept) {
  const Scratch folder;
  const std::string path = folder.write("file", "old");
  const FileGuard guard;
  OutputFile output(path);
  output.write("new");
  EXPECT_EQ(read_text(path, 1_KiB), "old");
  EXPECT_THAT(error_of([&] { output.commit(); }), HasSubstr("the same file"));
  EXPECT_EQ(folder.read("file"), "old");
}

// Moving a file stands in for a file system that gives its inode to a new one.
TEST(FileGuard, AnInodeCountsOnlyWhileItsFileHasIt) {
  const Scratch folder;
  const FileGuard guard;
  const auto move = [&](const char* from, const char* to) {
    std::filesystem::rename(folder.path(from), folder.path(to));
  };
  claim_output("--json", folder.write("output", ""));
  move("output", "first");
  EXPECT_NO_THROW(guard_input(folder.path("first")));
  move("first", "second");
  EXPECT_NO_THROW(claim_output("--html", folder.path("second")));
  move("second", "third");
  guard_input(folder.path("third"));
  EXPECT_THAT(error_of([&] { check_output(folder.path("third")); }), HasSubstr("the same file"));
}

}  // namespace
}  // namespace weft::test
