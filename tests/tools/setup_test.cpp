// What a system with an old Highway is told, among stand-ins for its package tools.
#include <fmt/format.h>
#include <sys/wait.h>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class OldSystem : public testing::Test {
 protected:
  OldSystem() {
    for (const char* program : {"apt-get", "sudo", "cmake"}) {
      stand_in(program, "echo went on; exit 9");
    }
  }

  void stand_in(const std::string& program, const std::string& script) {
    std::filesystem::permissions(folder.write(program, "#!/bin/sh\n" + script + "\n"),
                                 std::filesystem::perms::owner_all);
  }

  Outcome run() {
    const int status = std::system(fmt::format("PATH='{0}':$PATH '{1}/tools/run' >'{0}/out' 2>&1",
                                               folder.path(), WEFT_SOURCE_DIR)
                                       .c_str());
    return {WEXITSTATUS(status), folder.read("out"), {}};
  }

  Scratch folder;
};

TEST_F(OldSystem, IsRefusedBeforeAnythingIsInstalledOrBuilt) {
  stand_in("pkg-config", "exit 1");
  stand_in("apt-cache", "echo '  Installed: (none)'; echo '  Candidate: 0.16.0-2'");
  const Outcome outcome = run();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("this system has 0.16.0"), HasSubstr("Debian 12"),
                                 testing::Not(HasSubstr("went on"))));
}

TEST_F(OldSystem, MayBringItsOwnHighway) {
  stand_in("pkg-config", "echo 1.2.0");
  stand_in("apt-cache", "echo '  Candidate: 0.16.0-2'");
  EXPECT_THAT(run().out, HasSubstr("went on"));
}

}  // namespace
}  // namespace weft::test
