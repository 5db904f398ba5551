#include <csignal>

#include "sim/checks/stray_accesses.h"
#include "sim/report/result.h"

namespace weft {
namespace {

/// As a shell has it, so this holds for a program in a script too.
bool tells_of_signal(int status) {
  constexpr int kBase = 128;
  return status > kBase && status < kBase + NSIG;
}

}  // namespace

bool fail_for_stray_writes(Result& result) {
  if (std::ranges::none_of(result.findings, checks::is_stray_write) || result.was_cut_short()) {
    return false;
  }
  const std::string cause = "a kernel wrote outside its memory";
  if (result.program) {
    result.program->text = cause + ", and " + result.program->text;
    if (!tells_of_signal(result.program->exit_status)) {
      result.program->exit_status = static_cast<int>(ExitStatus::WrongResult);
    }
  } else if (result.verdict) {
    result.verdict->detail =
        cause + (result.verdict->correct ? ", though " : ", and ") + result.verdict->detail;
    result.verdict->correct = false;
  }
  return true;
}

}  // namespace weft
