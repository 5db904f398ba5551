#pragma once

#include <functional>
#include <set>

#include "sim/isa/listing/cubin_data.h"
#include "sim/isa/listing/printed_code.h"

namespace weft::isa {

/// Does what a driver does when it loads code that was built with -rdc or -G.
///
/// The functions that a kernel can reach follow it in its listing. What only a launch knows, the
/// address of a variable or of a builtin, is read from the bank of addresses. An unknown symbol
/// stays in its instruction, so that only a kernel which has it is refused.
class Linker {
 public:
  /// Asked only when an answer needs the disassembly.
  using Printer = std::function<const PrintedSections&()>;

  /// Both must outlive it.
  Linker(const ElfFile& elf, const CubinData& data, Printer printed);

  [[nodiscard]] bool is_kernel(const ElfFile::Section& section) const;
  /// Gives the kernel its instructions, and the banks that linking needs. Throws BadBytes.
  void link(const ElfFile::Section& section, KernelListing& kernel);
  /// The names of the sections that `link` would give it, its own among them.
  std::set<std::string_view> reach(const ElfFile::Section& section);

 private:
  class Job;

  /// The section's own instructions, as they are at `base`.
  [[nodiscard]] std::vector<ListedInstruction> code_of(const ElfFile::Section& section,
                                                       std::size_t base) const;
  /// The section of the function at this address, if it is one.
  [[nodiscard]] std::optional<std::size_t> function_at(std::uint64_t address) const;
  [[nodiscard]] std::size_t number_of(const ElfFile::Section& section) const {
    return static_cast<std::size_t>(&section - elf_.sections().data());
  }
  [[nodiscard]] std::span<const std::string_view> text_of(std::string_view section) const;
  const std::set<std::size_t>& pointed_at();
  const std::set<std::size_t>& callees_of(std::size_t number);

  const ElfFile& elf_;
  const CubinData& data_;
  Printer printed_;
  // By the numbers of their sections.
  std::set<std::size_t> functions_;
  std::optional<std::set<std::size_t>> pointed_at_;
  std::map<std::size_t, std::set<std::size_t>> callees_;
};

}  // namespace weft::isa
