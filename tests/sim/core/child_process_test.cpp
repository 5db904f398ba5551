#include "sim/os/child_process.h"

#include <gtest/gtest.h>

#include <csignal>

#include "tests/support/helpers.h"

namespace weft::test {
namespace {

ChildProcess::Setup shell_running(const std::string& script) {
  return {"/bin/sh", {"sh", "-c", script}};
}

TEST(ChildProcess, HasTheFolderTheVariablesAndTheFilesThatItIsGiven) {
  const Scratch folder;
  ChildProcess::Setup setup = shell_running("echo $GIVEN ${HOME-none}; cat; echo oh >&2; exit 3");
  setup.folder = folder.path();
  setup.environment = {"GIVEN=yes", "HOME"};
  setup.streams = ChildProcess::ToFiles{"out", "err"};
  const ChildEnd end = ChildProcess(setup).wait();
  EXPECT_FALSE(end.is_by_signal);
  EXPECT_EQ(end.number, 3);
  EXPECT_EQ(folder.read("out"), "yes none\n");
  EXPECT_EQ(folder.read("err"), "oh\n");
}

TEST(ChildProcess, TellsOfTheSignalThatEndedIt) {
  const ChildEnd end = ChildProcess(shell_running("kill -TERM $$")).wait();
  EXPECT_TRUE(end.is_by_signal);
  EXPECT_EQ(end.number, SIGTERM);
}

TEST(ChildProcess, ThrowsIfItsProgramCannotRun) {
  const Scratch folder;
  EXPECT_THROW(ChildProcess({folder.path("missing"), {"missing"}}).wait(), CannotRun);
}

TEST(ChildProcess, EndsWithItsObject) {
  pid_t id = 0;
  {
    const ChildProcess child(shell_running("exec sleep 60"));
    id = child.id();
    EXPECT_FALSE(child.poll());
  }
  EXPECT_NE(::kill(id, 0), 0);
}

TEST(ChildProcess, RunsAFunctionOnACopyOfTheMemory) {
  int number = 4;
  EXPECT_EQ(ChildProcess([&] { return ++number; }).wait().number, 5);
  EXPECT_EQ(number, 4);
}

}  // namespace
}  // namespace weft::test
