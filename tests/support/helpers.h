// What many tests need: scratch files, and a way to look at an error's message.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "sim/core/error.h"
#include "sim/os/scratch_folder.h"

namespace weft::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A folder that is removed with its contents at the end of a test.
class Scratch {
 public:
  [[nodiscard]] std::string path(const std::string& name = "") const {
    return folder_.path() / name;
  }
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view contents) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  ScratchFolder folder_;
};

/// The message of the exception that `action` throws. It is a failure if there is none.
template <class Exception = InputError, class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Exception& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

/// The text with the first `old_part` replaced. It is a failure if there is none.
std::string replaced(std::string text, std::string_view old_part, std::string_view new_part);

}  // namespace weft::test
