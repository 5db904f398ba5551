#include "tools/cuda/core/code/jit_options.h"

#include <fmt/format.h>

#include <cstring>

#include "sim/core/text.h"
#include "tools/cuda/core/base/status.h"

namespace weft::cuda {
namespace {

/// `CUjit_option`, as far as it has an effect.
enum class JitOption : unsigned {
  MostRegisters = 0,
  WallTime = 2,
  InfoLog,
  InfoLogSize,
  ErrorLog,
  ErrorLogSize,
  Optimisation,
  Target = 9,
  Debug = 11,
  Verbose,
  CacheMode = 14,
  GlobalSymbolCount = 19,
  LinkTimeOptimisation,
  LeastBlocksPerSm = 31,
  MostThreads,
  OverridesDirectives,
  End = 36
};

std::string first_line_of(std::string_view log) {
  return std::string{split(trim(log), '\n').front()};
}

Status status_of_faulty_ptx(std::string_view log) {
  const auto says = [&](std::string_view words) { return log.find(words) != std::string::npos; };
  return says("Unsupported .version") ? Status::UnsupportedPtxVersion : Status::InvalidPtx;
}

}  // namespace

void JitOptions::Log::write(std::string_view message) const {
  std::size_t written = 0;
  if (text != nullptr && room != 0) {
    written = trim(message).copy(text, room - 1);
    text[written] = '\0';
  }
  if (length != nullptr) {
    std::memcpy(static_cast<void*>(length), &written, sizeof(written));
  }
}

void JitOptions::add(unsigned count, const unsigned* options, void** values) {
  require(count == 0 || (options != nullptr && values != nullptr));
  for (unsigned index = 0; index < count; ++index) {
    add_one(options[index], values[index]);
  }
}

void JitOptions::add_one(unsigned option, void*& value) {
  using enum JitOption;
  // Programs leave the upper half of a number's place as it was.
  const auto number = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(value));
  const auto flag_unless_zero = [&](std::string flag) {
    if (number != 0) {
      flags_.push_back(std::move(flag));
    }
  };
  require(JitOption{option} < End);
  switch (JitOption{option}) {
    case MostRegisters: flag_unless_zero(fmt::format("--maxrregcount={}", number)); break;
    case LeastBlocksPerSm: flag_unless_zero(fmt::format("--minnctapersm={}", number)); break;
    case MostThreads: flag_unless_zero(fmt::format("--maxntid={}", number)); break;
    case OverridesDirectives: flag_unless_zero("--override-directive-values"); break;
    case Verbose: flag_unless_zero("--verbose"); break;
    case CacheMode: flag_unless_zero(number == 1 ? "-dlcm=cg" : "-dlcm=ca"); break;
    case Optimisation: flags_.push_back(fmt::format("-O{}", std::min(number, 3U))); break;
    case Debug:
      if (number != 0) {
        flags_.front() = "--device-debug";
      }
      break;
    case Target: architecture_ = number & 0xffff; break;
    case WallTime: value = nullptr; break;  // No clock shows the simulator's work.
    case InfoLog: info_.text = static_cast<char*>(value); break;
    case ErrorLog: errors_.text = static_cast<char*>(value); break;
    case InfoLogSize: info_ = {info_.text, number, &value}; break;
    case ErrorLogSize: errors_ = {errors_.text, number, &value}; break;
    case GlobalSymbolCount:
    case LinkTimeOptimisation:
      if (number != 0) {
        lacking_ =
            JitOption{option} == GlobalSymbolCount ? "CU_JIT_GLOBAL_SYMBOL_NAMES" : "CU_JIT_LTO";
      }
      break;
    default: break;
  }
}

std::vector<std::byte> JitOptions::compile(std::string_view ptx, unsigned architecture,
                                           bool is_relocatable) {
  std::vector<std::string> flags = flags_;
  if (is_relocatable) {
    flags.emplace_back("--compile-only");
  }
  auto [cubin, log] = launcher::compile_ptx(ptx, architecture, std::move(flags));
  info_.write(cubin.empty() ? "" : log);
  errors_.write(cubin.empty() ? log : "");
  if (cubin.empty()) {
    throw CallFailure(status_of_faulty_ptx(log), first_line_of(log));
  }
  return cubin;
}

std::vector<std::byte> JitOptions::link(std::span<const launcher::LinkInput> inputs,
                                        unsigned architecture, bool is_specific) {
  auto [cubin, log] = launcher::link_code(inputs, architecture, is_specific);
  if (cubin.empty()) {
    errors_.write(log);
    throw CallFailure(Status::Unknown, first_line_of(log));
  }
  return cubin;
}

}  // namespace weft::cuda
