// `check-part`: the contract test, for any part.
#include <fmt/format.h>

#include <ostream>

#include "tools/cli/command.h"
#include "tools/validation/part_contract.h"

namespace weft::cli {
namespace {

ExitStatus check_one_part(const Arguments& arguments, const Console& console) {
  ExitStatus status = ExitStatus::Success;
  const std::string& name = *arguments.operand;
  for (const std::string& key : keys_for_part(name)) {
    // If the part crashes, this says where.
    console.out << fmt::format("{:<37} ", key) << std::flush;
    const std::string failure = contract_failure(name, key, arguments.values("set"));
    console.out << (failure.empty() ? "passed" : "FAILED: " + failure) << '\n';
    status = failure.empty() ? status : ExitStatus::WrongResult;
  }
  return status;
}

}  // namespace

Command check_part_command() {
  return {"check-part",
          "NAME",
          "Test that a part keeps the memory system's rules, wherever it fits",
          "weftsim check-part next-line --plugin build/prefetcher.so\n"
          "weftsim check-part delay --set system.gpu.l2_to_dram.delay.latency=500",
          {set_option()},
          check_one_part};
}

}  // namespace weft::cli
