// The subcommands, and how they declare their options.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/value_text.h"
#include "tools/cli/cli.h"

namespace weft::cli {

/// Not one of the documented outcomes: weftsim itself has failed. As EX_SOFTWARE in sysexits.h.
constexpr ExitStatus kInternalError{70};

struct Option {
  std::string name;
  std::string value_name;  ///< Empty for a switch.
  std::string description;
};

/// A parsed command line.
struct Arguments {
  std::optional<std::string> operand;
  std::map<std::string, std::vector<std::string>> options;
  std::vector<std::string> command_line{};  ///< A program and its arguments. It is the operand.

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
  [[nodiscard]] std::optional<std::string> value(const std::string& option) const {
    return has(option) ? std::optional{options.at(option).back()} : std::nullopt;
  }
  [[nodiscard]] std::vector<std::string> values(const std::string& option) const {
    return has(option) ? options.at(option) : std::vector<std::string>{};
  }

  /// The option's value as `read` understands it. An InputError gets the option's name.
  template <class Read>
  auto read_with(const std::string& option, Read read) const {
    try {
      return has(option) ? std::optional{read(*value(option))} : std::nullopt;
    } catch (const InputError& error) {
      throw SettingError("--" + option, error.what());
    }
  }
  template <class T>
  [[nodiscard]] std::optional<T> number(const std::string& option) const {
    return read_with(option, parse<T>);
  }
};

struct Command {
  std::string name;
  std::string operand;  ///< In square brackets if it may be left out.
  std::string summary;
  std::string example;  ///< One or more, a line each.
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments&, const Console&);

  [[nodiscard]] bool runs_program() const { return operand.starts_with("-- "); }
};

inline Option set_option() {
  return {"set", "KEY=VALUE",
          "Override a setting, such as system.gpu.l2.size=16MiB; may be repeated"};
}

Command run_command();
Command exec_command();
Command replay_command();
Command sweep_command();
Command measure_command();
Command compare_command();
Command calibrate_command();
Command list_command();
Command describe_command();

}  // namespace weft::cli
