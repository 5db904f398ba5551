// What the private cluster of slurm_test.cpp cannot show, with scripts in place of Slurm's
// commands.
#include "tests/tools/sweep_fixture.h"

namespace weft::test {
namespace {

/// The end of an sbatch that runs a job's only task, on a node with an environment of its own.
constexpr const char* kRunTask = R"sh(
while [ "$1" != task.sh ]; do shift; done
echo env -u WEFTSIM_PLUGINS CUDA_VISIBLE_DEVICES=7 sh task.sh "'$2'" "'$3'" > queued
)sh";

class SlurmReplies : public SweepFixture {
 protected:
  void define(const std::string& command, const std::string& script) {
    const std::string noting = "#!/bin/sh\necho " + command + " \"$@\" >> ../../calls\n";
    std::filesystem::permissions(folder.write("bin/" + command, noting + script),
                                 std::filesystem::perms::owner_all);
  }

  Outcome sweep_script(const std::string& script, const std::string& gpus = "1") {
    define("scancel", "");
    folder.write("job.sh", script);
    Strings words =
        program_for("system: h100\nprogram: [sh, job.sh]\naxes: {system.gpus: [" + gpus + "]}",
                    {"--executor", "slurm"});
    words.insert(words.begin(), {"env", "PATH=" + folder.path("bin") + ":" + std::getenv("PATH"),
                                 "CUDA_VISIBLE_DEVICES=0"});
    return run_tool(words, folder.path());
  }
};

TEST_F(SlurmReplies, AJobIsFollowedToItsClusterAndThroughARequeue) {
  define("sbatch", std::string(kRunTask) + "echo '42;far'; echo 'sbatch: your quota is low' >&2");
  // Each query moves the job on: a first try, which is killed, a wait, and a second try.
  define("squeue", R"sh(
    case "$*" in *--all*--clusters=far*) echo 'CLUSTER: far' ;; *) exit ;; esac
    case $(grep -c ^squeue ../../calls) in
      1) sh queued; echo 42 REQUEUED ;;
      2) echo 42 SUSPENDED ;;
      *) sh queued; echo 42 COMPLETED; echo 41 RUNNING ;;
    esac)sh");
  const Outcome outcome = sweep_script(
      "[ -e ../tried ] || { touch ../tried; kill -9 $PPID; }; echo $CUDA_VISIBLE_DEVICES > seen");
  ASSERT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_EQ(folder.read("out/" + column("folder")[0] + "/files/seen"), "0\n");

  sweep_script(":");
  EXPECT_THAT(folder.read("calls"), HasSubstr("--clusters=far --state=PENDING"));
}

TEST_F(SlurmReplies, AnArrayShrinksToWhatAnAccountMaySubmit) {
  define("sbatch", std::string(R"sh(case "$*" in *--array*)
      echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2; exit 1 ;; esac; echo 5)sh") +
                       kRunTask);
  define("squeue", "sh queued");
  EXPECT_EQ(sweep_script(":", "1, 2, 3").status, 0);
  EXPECT_THAT(folder.read("calls"), AllOf(HasSubstr("--array=0-2 "), HasSubstr("--array=0-1 ")));
}

TEST_F(SlurmReplies, AReplyWithoutAJobIsAnError) {
  define("sbatch", "echo 'sbatch: Job 7 to start at noon'");
  define("squeue", "");
  const Outcome outcome = sweep_script(":");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, HasSubstr("no job's number"));
}

}  // namespace
}  // namespace weft::test
