// When a sweep's point still stands, and when it must run again.
#include "tests/tools/sweep_fixture.h"
#include "tools/sweep/points/point_folder.h"

namespace weft::test {
namespace {

class SweepResume : public SweepFixture {
 protected:
  /// Of one point, whose program is this script. Its first argument is the test's folder.
  std::string sweep_of(const std::string& script, const std::string& more = "") {
    folder.write("job.sh", script);
    return "system: h100\naxes: {system.gpus: [1]}\nprogram: [sh, job.sh, '" + folder.path() +
           "']\n" + more;
  }

  /// How many points a sweep runs, with `variables` such as NAME=VALUE.
  std::string runs_of(const std::string& text, const Strings& variables = {}) {
    Strings words = program_for(text);
    words.insert(words.begin(), variables.begin(), variables.end());
    words.insert(words.begin(), "env");
    const std::string said = run_tool(words, folder.path()).out;
    const std::size_t end = said.find(" to run");
    return end == std::string::npos ? said : said.substr(end - 1, 1);
  }

  void rebuild(const std::string& name) { folder.write(name, folder.read(name) + "more"); }

  void copy_in(const Path& file, const std::string& name) {
    std::filesystem::copy_file(file, folder.path(name));
  }
};

TEST_F(SweepResume, AProgramThatAScriptStartsCountsWithWhatItLoads) {
  copy_in(program_directory() / "weftsim-loader", "loader");
  for (const char* name : {"libweft-outer.so", "libweft-inner.so"}) {
    copy_in(library_directory() / name, name);
  }
  for (const char* name : {"first.so", "second.so"}) {
    copy_in(library_directory() / "libweft-inner.so", name);
  }
  rebuild("second.so");
  std::filesystem::create_symlink("first.so", folder.path("opened.so"));
  const std::string text = sweep_of(R"(cd "$1" && LD_LIBRARY_PATH=. ./loader ./opened.so)");
  EXPECT_EQ(runs_of(text), "1");
  EXPECT_THAT(column("status"), ElementsAre("ok"));
  for (const char* name : {"loader", "libweft-outer.so", "libweft-inner.so", "first.so"}) {
    rebuild(name);
    EXPECT_EQ(runs_of(text), "1") << name;
  }
  folder.write("first.so", folder.read("first.so"));
  rebuild("second.so");
  EXPECT_EQ(runs_of(text), "0");
  std::filesystem::remove(folder.path("opened.so"));
  std::filesystem::create_symlink("second.so", folder.path("opened.so"));
  EXPECT_EQ(runs_of(text), "1");
}

TEST_F(SweepResume, WhatAPointBuildsForItselfDoesNotCount) {
  const std::string text = sweep_of("cp /bin/sh own && ./own -c : && echo >> own");
  EXPECT_EQ(runs_of(text), "1");
  EXPECT_THAT(column("status"), ElementsAre("ok"));
  std::filesystem::remove_all(folder.path("out/" + column("folder")[0] + "/files"));
  EXPECT_EQ(runs_of(text), "0");
}

TEST_F(SweepResume, APointIsLostIfWhatItLoadedChangesUnderIt) {
  copy_in("/bin/sh", "helper");
  EXPECT_EQ(run_sweep(sweep_of(R"("$1/helper" -c : && echo >> "$1/helper")")).status, 3);
  EXPECT_THAT(column("message"), ElementsAre(HasSubstr("helper changed")));
}

TEST_F(SweepResume, AnOptionsFileAndALinkedFolderCount) {
  folder.write("shared/table", "1");
  folder.write("data/own", "1");
  std::filesystem::create_directory_symlink("../shared", folder.path("data/linked"));
  std::filesystem::create_directory_symlink(".", folder.path("data/circle"));
  const std::string text =
      "system: h100\naxes: {system.gpus: [1]}\ninputs: data\nprogram: [echo, "
      "'--grid=" +
      folder.write("grid", "1") + "']";
  EXPECT_EQ(runs_of(text), "1");
  for (const char* name : {"grid", "shared/table"}) {
    rebuild(name);
    EXPECT_EQ(runs_of(text), "1") << name;
  }
  EXPECT_EQ(runs_of(text), "0");
}

TEST_F(SweepResume, CudasVariablesCountForAProgram) {
  const std::string text = sweep_of(":");
  EXPECT_EQ(runs_of(text, {"CUDA_VISIBLE_DEVICES=0"}), "1");
  EXPECT_EQ(runs_of(text, {"CUDA_VISIBLE_DEVICES="}), "1");
  EXPECT_EQ(runs_of(text, {"CUDA_VISIBLE_DEVICES=0", "CUDA_LAUNCH_BLOCKING=1"}), "1");
  EXPECT_EQ(runs_of(text, {"CUDA_VISIBLE_DEVICES=0", "UNRELATED=1"}), "0");
}

TEST_F(SweepResume, ARebuiltPluginCounts) {
  copy_in(program_directory() / "tests/thrash.so", "plugin.so");
  const std::string text = std::string(kSmallSweep) + "axes: {backend: [cpu]}";
  EXPECT_EQ(runs_of(text, {"WEFTSIM_PLUGINS=plugin.so"}), "1");
  EXPECT_EQ(runs_of(text, {"WEFTSIM_PLUGINS=plugin.so"}), "0");
  rebuild("plugin.so");
  EXPECT_EQ(runs_of(text, {"WEFTSIM_PLUGINS=plugin.so"}), "1");
}

TEST_F(SweepResume, AFolderOfVersion01OpensAndGoesOn) {
  const Path released = WEFT_SOURCE_DIR "/tests/released/0.1.0/sweep";
  std::filesystem::copy(released / "seeds-results", folder.path("out"),
                        std::filesystem::copy_options::recursive);
  const std::string text = read_text(released / "seeds.yaml", 1_KiB);
  const Path old_point = folder.path("out/" + column("folder")[0]);
  const std::string old_cost = column("host.wall_s")[0];
  const CsvRow before = finished_points();
  EXPECT_EQ(sweep::PointFolder(old_point).read_job().arguments.front(), "run");

  EXPECT_EQ(runs_of(text), "1") << "another simulator ran the old point";
  EXPECT_THAT(finished_points(), testing::IsSupersetOf(before));

  const Path new_point = folder.path("out/" + column("folder")[0]);
  std::filesystem::remove_all(new_point);
  std::filesystem::rename(old_point, new_point);
  EXPECT_EQ(runs_of(text), "0");
  EXPECT_THAT(column("host.wall_s"), ElementsAre(old_cost));
}

}  // namespace
}  // namespace weft::test
