#include "sim/isa/listing/listing.h"

#include <fmt/format.h>

#include <charconv>

#include "sim/core/error.h"
#include "sim/core/text.h"

namespace weft::isa {
namespace {

constexpr Bytes kLargestListing = 256_MiB;
constexpr std::string_view kSourceMark = " // ";
constexpr unsigned kConstantBankBytes = 0x10000;

template <class Number = unsigned>
Number listed_number(std::string_view text, std::type_identity_t<Number> highest, int base = 10) {
  Number value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value, base);
  if (failure != std::errc{} || end != text.end() || value > highest) {
    throw InputError(fmt::format("{} is not a number from 0 to {}", in_quotes(text), highest));
  }
  return value;
}

std::uint8_t parse_scoreboard(std::string_view text) {
  return text == "-" ? kNoScoreboard
                     : static_cast<std::uint8_t>(listed_number(text, kScoreboards - 1));
}

ControlBits parse_control(std::string_view text) {
  const auto fields = split(text, ':');
  if (fields.size() != 5 || (fields[3] != "Y" && fields[3] != "-")) {
    throw InputError(fmt::format("{} is not wait:read:write:yield:stall", in_quotes(text)));
  }
  return {.stall = static_cast<std::uint8_t>(listed_number(fields[4], 0xf, 16)),
          .yield = fields[3] == "Y",
          .wait_mask = static_cast<std::uint8_t>(listed_number(fields[0], 0x3f, 16)),
          .read_scoreboard = parse_scoreboard(fields[1]),
          .write_scoreboard = parse_scoreboard(fields[2])};
}

std::string control_text(const ControlBits& control) {
  const auto digit = [](unsigned board) {
    return board == kNoScoreboard ? '-' : static_cast<char>('0' + board);
  };
  return fmt::format("{:02x}:{}:{}:{}:{:x}", control.wait_mask, digit(control.read_scoreboard),
                     digit(control.write_scoreboard), control.yield ? 'Y' : '-', control.stall);
}

/// Removes the first word from `text`, and returns it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

void parse_instruction(std::string_view address, std::string_view rest, KernelListing& kernel) {
  const std::size_t expected = kernel.instructions.size() * kInstructionBytes;
  if (listed_number(address, ~0U, 16) != expected) {
    throw InputError(fmt::format("the address should be {:04x}", expected));
  }
  const ControlBits control = parse_control(take_word(rest));
  const std::size_t mark = std::min(rest.find(kSourceMark), rest.size());
  kernel.instructions.push_back(
      {control, std::string(trim(rest.substr(0, mark))),
       std::string(rest.substr(std::min(mark + kSourceMark.size(), rest.size())))});
}

void parse_kernel_line(std::string_view first, std::string_view rest, KernelListing& kernel) {
  if (first == ".target" && rest.starts_with("sm_")) {
    kernel.architecture = listed_number(rest.substr(3), 999);
  } else if (first == ".code") {
    kernel.code_digest = rest;
  } else if (first == ".registers") {
    kernel.registers = listed_number(rest, kMostRegisters);
  } else if (first == ".shared") {
    kernel.shared_bytes = listed_number(rest, kMostSharedBytes);
  } else if (first == ".local") {
    kernel.local_bytes = listed_number(rest, kMostLocalBytes);
  } else if (first == ".parameters") {
    kernel.parameter_base = listed_number(take_word(rest), kConstantBankBytes);
    for (const std::string_view slot : words(rest)) {
      const std::size_t plus = std::min(slot.find('+'), slot.size() - 1);
      kernel.parameters.push_back({listed_number(slot.substr(0, plus), kConstantBankBytes),
                                   listed_number(slot.substr(plus + 1), kConstantBankBytes)});
    }
  } else if (first == ".constant") {
    const unsigned bank = listed_number(take_word(rest), 17);
    kernel.constant_banks[bank] = from_hex(rest);
  } else if (first.starts_with('.')) {
    throw InputError(fmt::format("unknown directive {}", in_quotes(first)));
  } else {
    parse_instruction(first, rest, kernel);
  }
}

void check_listing_version(std::string_view first, std::string_view rest) {
  if (first != ".version") {
    throw InputError("not a weftsim listing, which starts with .version");
  }
  if (listed_number(rest, ~0U) != kListingVersion) {
    throw InputError(fmt::format("this weftsim reads listing version {}, not {}; upgrade weftsim",
                                 kListingVersion, rest));
  }
}

std::uint64_t take_data_size(std::string_view& text) {
  return listed_number<std::uint64_t>(take_word(text), kMaxGpuMemory.count());
}

Variable parse_variable(std::string_view rest) {
  const auto kind = static_cast<Variable::Kind>(
      index_among({Variable::kKindNames.begin(), Variable::kKindNames.end()}, take_word(rest)));
  const std::uint64_t offset = take_data_size(rest);
  const std::uint64_t size = take_data_size(rest);
  return {std::string(rest), kind, offset, size};
}

std::string data_text(const ModuleData& data) {
  if (data.size == 0) {
    return {};
  }
  std::string text = fmt::format(".data {} {}\n", data.size, to_hex(data.initial));
  for (const std::uint64_t place : data.pointers) {
    text += fmt::format(".pointer {}\n", place);
  }
  for (const Variable& variable : data.variables) {
    text += fmt::format(".variable {} {} {} {}\n", Variable::kKindNames.at(index_of(variable.kind)),
                        variable.offset, variable.size, variable.name);
  }
  return text;
}

void require_within(std::uint64_t offset, std::uint64_t size, std::uint64_t room) {
  if (offset + size > room) {
    throw InputError(fmt::format("it ends at byte {}, but .data gives {}", offset + size, room));
  }
}

void parse_line(std::string_view first, std::string_view rest, Listing& listing) {
  if (first == ".compiler") {
    listing.compiler = rest;
  } else if (first == ".data") {
    listing.data.size = take_data_size(rest);
    listing.data.initial = from_hex(rest);
    require_within(0, listing.data.initial.size(), listing.data.size);
  } else if (first == ".pointer") {
    listing.data.pointers.push_back(take_data_size(rest));
    require_within(listing.data.pointers.back(), sizeof(Address), listing.data.initial.size());
  } else if (first == ".variable") {
    const Variable& variable = listing.data.variables.emplace_back(parse_variable(rest));
    require_within(variable.offset, variable.size, listing.data.size);
  } else if (first == ".kernel") {
    listing.kernels.emplace_back().name = rest;
  } else if (listing.kernels.empty()) {
    throw InputError("expected .kernel");
  } else {
    parse_kernel_line(first, rest, listing.kernels.back());
  }
}

}  // namespace

const KernelListing& Listing::kernel(std::string_view name) const {
  for (const KernelListing& candidate : kernels) {
    if (candidate.name == name) {
      return candidate;
    }
  }
  throw InputError(fmt::format("the listing has no kernel {}", in_quotes(name)));
}

Listing parse_listing(std::string_view text, std::string_view origin) {
  Listing listing;
  bool has_version = false;
  std::size_t number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    try {
      const std::string_view first = take_word(line);
      if (std::exchange(has_version, true)) {
        parse_line(first, line, listing);
      } else {
        check_listing_version(first, line);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", origin, number, error.what()));
    }
  }
  if (listing.kernels.empty()) {
    throw InputError(fmt::format("{}: the listing has no kernels", origin));
  }
  return listing;
}

Listing read_listing(const Path& file) {
  return parse_listing(read_text(file, kLargestListing), file.string());
}

std::string to_text(const Listing& listing) {
  std::string text = fmt::format(".version {}\n.compiler {}\n", kListingVersion, listing.compiler) +
                     data_text(listing.data);
  auto out = std::back_inserter(text);
  for (const KernelListing& kernel : listing.kernels) {
    fmt::format_to(out, "\n.kernel {}\n.target sm_{}\n.code {}\n", kernel.name, kernel.architecture,
                   kernel.code_digest);
    fmt::format_to(out, ".registers {}\n.shared {}\n.local {}\n", kernel.registers,
                   kernel.shared_bytes, kernel.local_bytes);
    fmt::format_to(out, ".parameters {}", kernel.parameter_base);
    for (const ParameterSlot& slot : kernel.parameters) {
      fmt::format_to(out, " {}+{}", slot.offset, slot.size);
    }
    text += '\n';
    for (const auto& [bank, bytes] : kernel.constant_banks) {
      fmt::format_to(out, ".constant {} {}\n", bank, to_hex(bytes));
    }
    for (std::size_t i = 0; i < kernel.instructions.size(); ++i) {
      const ListedInstruction& instruction = kernel.instructions[i];
      fmt::format_to(out, "{:04x} {} {}{}{}\n", i * kInstructionBytes,
                     control_text(instruction.control), instruction.text,
                     instruction.source.empty() ? "" : kSourceMark, instruction.source);
    }
  }
  return text;
}

}  // namespace weft::isa
