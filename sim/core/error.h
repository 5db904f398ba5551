// The ways in which a run can fail. Each has its own exit status.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace weft {

enum class ExitStatus {
  Success = 0,
  WrongResult = 1,
  BadInput = 2,
  LimitReached = 3,
  NoGpu = 4,
};

/// Not one of the documented outcomes: weftsim itself has failed. As EX_SOFTWARE in sysexits.h.
constexpr ExitStatus kInternalError{70};

/// A failure that the user can act on. Its message is complete, and is printed as it stands.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : runtime_error(message), status_(status) {}

  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

template <ExitStatus Status>
class ErrorWithStatus : public Error {
 public:
  explicit ErrorWithStatus(const std::string& message) : Error(Status, message) {}
};

/// A kernel did something that a GPU would trap, such as an access out of bounds.
using KernelFault = ErrorWithStatus<ExitStatus::WrongResult>;
using InputError = ErrorWithStatus<ExitStatus::BadInput>;
/// A deadlock, a time limit or an interrupt.
using LimitError = ErrorWithStatus<ExitStatus::LimitReached>;
using NoGpuError = ErrorWithStatus<ExitStatus::NoGpu>;

class Deadlock : public LimitError {
 public:
  explicit Deadlock(const std::string& waits) : LimitError("deadlock: " + waits) {}
};

/// Bad input that one setting is to blame for. Whoever read the config adds the file and line.
class SettingError : public InputError {
 public:
  SettingError(std::string key, std::string problem)
      : InputError(key + ": " + problem), key_(std::move(key)), problem_(std::move(problem)) {}

  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::string key_;
  std::string problem_;
};

}  // namespace weft
