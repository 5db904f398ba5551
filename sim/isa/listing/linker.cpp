#include "sim/isa/listing/linker.h"

#include <fmt/format.h>

#include <charconv>

#include "sim/isa/listing/code_addresses.h"

namespace weft::isa {
namespace {

constexpr std::string_view kHalf = "32@";
constexpr std::string_view kTarget = "`(";
constexpr std::string_view kCall = "CALL.ABS";

/// Where the operand that starts there ends: after the bracket that closes its first.
std::size_t end_of_symbol(std::string_view text, std::size_t start) {
  int depth = 0;
  for (std::size_t at = text.find('(', start); at < text.size(); ++at) {
    depth += static_cast<int>(text[at] == '(') - static_cast<int>(text[at] == ')');
    if (depth == 0) {
      return at + 1;
    }
  }
  return text.size();
}

/// As in 32@lo((table + 0x10)).
std::uint64_t addend_in(std::string_view operand) {
  constexpr std::string_view kPlus = "+ 0x";
  std::uint64_t addend = 0;
  if (const std::size_t plus = operand.find(kPlus); plus != std::string_view::npos) {
    std::from_chars(operand.begin() + plus + kPlus.size(), operand.end(), addend, 16);
  }
  return addend;
}

}  // namespace

/// The linking of one kernel.
class Linker::Job {
 public:
  Job(Linker& linker, KernelListing& kernel) : linker_(linker), kernel_(kernel) {}

  void run(std::size_t section) {
    start_of(section);
    for (std::size_t index = 0; index < kernel_.instructions.size(); ++index) {
      // Resolving may add instructions, which moves this one.
      std::string text = kernel_.instructions[index].text;
      if (const auto symbol = symbols_.find(index); symbol != symbols_.end()) {
        resolve(text, symbol->second);
        kernel_.instructions[index].text = text;
      } else if (text.find(kCall) != std::string::npos) {
        add_function_table();
      }
    }
  }

 private:
  /// Appends the section, unless the kernel has it already.
  std::size_t start_of(std::size_t number) {
    const std::size_t first = kernel_.instructions.size();
    const auto [start, is_new] = starts_.try_emplace(number, first * kInstructionBytes);
    if (is_new) {
      const ElfFile::Section& section = linker_.elf_.sections()[number];
      std::ranges::move(linker_.code_of(section, start->second),
                        std::back_inserter(kernel_.instructions));
      for (const Relocation& one : relocations_of(linker_.elf_, section.name)) {
        if (one.symbol >= linker_.data_.addresses.size() || one.offset >= section.size) {
          throw BadBytes(one.entry, 0, "a relocation of code names nothing");
        }
        symbols_[first + one.offset / kInstructionBytes] = linker_.data_.addresses[one.symbol];
      }
    }
    return start->second;
  }

  void resolve(std::string& text, std::uint64_t address) {
    const std::size_t half = text.find(kHalf);
    const std::size_t start = std::min(half, text.find(kTarget));
    const bool is_call = text.find("CALL.") != std::string::npos;
    if (start == std::string::npos || address == kBuiltinWindow || (start != half && !is_call)) {
      return;
    }
    const std::size_t length = end_of_symbol(text, start) - start;
    const std::string_view operand = std::string_view{text}.substr(start, length);
    const auto function = linker_.function_at(address);
    text.replace(start, length,
                 is_call && function ? fmt::format("{:#x}", start_of(*function))
                                     : fmt::format("c[{:#x}][{:#x}]", kAddressBank,
                                                   slot_for(address + addend_in(operand)) +
                                                       (operand.starts_with("32@hi") ? 4 : 0)));
  }

  std::size_t slot_for(std::uint64_t address) {
    std::vector<std::byte>& bank =
        kernel_.constant_banks.try_emplace(kAddressBank, linker_.data_.address_bank).first->second;
    const auto [slot, is_new] = slots_.try_emplace(address, bank.size());
    if (is_new) {
      std::ranges::copy(std::as_bytes(std::span{&address, 1}), std::back_inserter(bank));
    }
    return slot->second;
  }

  /// A call through a register may go to any function whose address is taken anywhere.
  void add_function_table() {
    if (std::exchange(has_function_table_, true)) {
      return;
    }
    // A kernel's builtins are known by its bank of addresses.
    for (const std::uint64_t place : linker_.data_.module.pointers) {
      const auto address = read_at<std::uint64_t>(linker_.data_.module.initial, place);
      if (address - kBuiltinWindow < kFunctionSpacing) {
        slot_for(address);
      }
    }
    const std::set<std::size_t>& pointed_at = linker_.pointed_at();
    if (pointed_at.empty()) {
      return;
    }
    std::vector<std::uint32_t> table(*pointed_at.rbegin() + 1);
    for (const std::size_t function : pointed_at) {
      table[function] = static_cast<std::uint32_t>(start_of(function));
    }
    const auto bytes = std::as_bytes(std::span{table});
    kernel_.constant_banks[kFunctionBank].assign(bytes.begin(), bytes.end());
  }

  Linker& linker_;
  KernelListing& kernel_;
  std::map<std::size_t, std::size_t> starts_;     ///< By section.
  std::map<std::size_t, std::uint64_t> symbols_;  ///< The address that an instruction names.
  std::map<std::uint64_t, std::size_t> slots_;    ///< In the bank of addresses.
  bool has_function_table_ = false;
};

Linker::Linker(const ElfFile& elf, const CubinData& data, Printer printed)
    : elf_(elf), data_(data), printed_(std::move(printed)) {
  constexpr unsigned kEntryFlag = 0x10;
  for (std::size_t index = 0; index < data.addresses.size(); ++index) {
    if (const ElfFile::Symbol symbol = elf.symbol(index);
        symbol.is_function && data.addresses[index] == address_of_function(symbol.section) &&
        (symbol.flags & kEntryFlag) == 0) {
      functions_.insert(symbol.section);
    }
  }
}

bool Linker::is_kernel(const ElfFile::Section& section) const {
  return section.name.starts_with(kCodePrefix) && !functions_.contains(number_of(section));
}

void Linker::link(const ElfFile::Section& section, KernelListing& kernel) {
  Job(*this, kernel).run(number_of(section));
}

std::set<std::string_view> Linker::reach(const ElfFile::Section& section) {
  std::set<std::string_view> names{section.name};
  for (std::vector open{number_of(section)}; !functions_.empty() && !open.empty();) {
    const std::size_t caller = open.back();
    open.pop_back();
    for (const std::size_t callee : callees_of(caller)) {
      if (names.insert(elf_.sections()[callee].name).second) {
        open.push_back(callee);
      }
    }
  }
  return names;
}

const std::set<std::size_t>& Linker::callees_of(std::size_t number) {
  if (const auto known = callees_.find(number); known != callees_.end()) {
    return known->second;
  }
  const std::string_view name = elf_.sections()[number].name;
  std::map<std::size_t, std::uint64_t> named;
  for (const Relocation& one : relocations_of(elf_, name)) {
    if (one.symbol < data_.addresses.size()) {
      named[one.offset / kInstructionBytes] = data_.addresses[one.symbol];
    }
  }
  std::set<std::size_t> callees;
  for (std::size_t index = 0; const std::string_view text : text_of(name)) {
    const auto symbol = named.find(index++);
    if (symbol == named.end() && text.find(kCall) != std::string_view::npos) {
      callees.insert(pointed_at().begin(), pointed_at().end());
    } else if (symbol != named.end() && text.find("CALL.") != std::string_view::npos) {
      if (const auto function = function_at(symbol->second)) {
        callees.insert(*function);
      }
    }
  }
  return callees_[number] = std::move(callees);
}

std::span<const std::string_view> Linker::text_of(std::string_view section) const {
  const auto printed = printed_().find(section);
  return printed != printed_().end() ? printed->second.instructions
                                     : std::span<const std::string_view>{};
}

std::vector<ListedInstruction> Linker::code_of(const ElfFile::Section& section,
                                               std::size_t base) const {
  const auto printed = printed_().find(section.name);
  return printed != printed_().end() ? printed->second.listed(section, base)
                                     : PrintedCode{}.listed(section, base);
}

std::optional<std::size_t> Linker::function_at(std::uint64_t address) const {
  const std::size_t number = (address - kBuiltinWindow) / kFunctionSpacing;
  return functions_.contains(number) ? std::optional{number} : std::nullopt;
}

const std::set<std::size_t>& Linker::pointed_at() {
  if (pointed_at_) {
    return *pointed_at_;
  }
  std::set<std::size_t> found;
  const auto note = [&](std::uint64_t address) {
    if (const auto function = function_at(address)) {
      found.insert(*function);
    }
  };
  for (const std::uint64_t place : data_.module.pointers) {
    note(read_at<std::uint64_t>(data_.module.initial, place));
  }
  for (std::size_t place = 0; place + 8 <= data_.address_bank.size(); place += 8) {
    note(read_at<std::uint64_t>(data_.address_bank, place));
  }
  for (const auto& [name, code] : printed_()) {
    for (const Relocation& one : relocations_of(elf_, name)) {
      const std::size_t index = one.offset / kInstructionBytes;
      const std::string_view text =
          index < code.instructions.size() ? code.instructions[index] : "";
      // A return address names its function too.
      if (one.symbol < data_.addresses.size() && text.find(kHalf) != std::string_view::npos &&
          text.find("@srel") == std::string_view::npos) {
        note(data_.addresses[one.symbol]);
      }
    }
  }
  return pointed_at_.emplace(std::move(found));
}

}  // namespace weft::isa
