#include "sim/isa/listing/cubin.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>

#include "sim/core/digest.h"
#include "sim/core/text.h"
#include "sim/isa/architecture.h"
#include "sim/isa/listing/linker.h"

namespace weft::isa {
namespace {

/// The attributes of `.nv.info` records that a listing needs.
enum InfoAttribute : std::uint8_t {
  kLaunchBound = 0x05,
  kParameterBank = 0x0a,
  kFrameSize = 0x11,
  kStackSize = 0x12,
  kParameter = 0x17,
  kRegisterCount = 0x2f,
  kClusterShape = 0x3d,
  kNeedsClusters = 0x3e,
  kLargestCluster = 0x3f,
  kLargeParameter = 0x45,
};

/// Calls `visit(attribute, payload)` for each record that has a payload, or is only a flag.
template <class Visit>
void for_each_record(std::span<const std::byte> info, Visit visit) {
  constexpr std::uint8_t kFlagFormat = 1;
  constexpr std::uint8_t kSizedFormat = 4;
  constexpr std::size_t kHeaderBytes = 4;
  for (std::size_t at = 0; at < info.size(); at += kHeaderBytes) {
    const auto length = read_at<std::uint16_t>(info, at + 2);
    if (read_at<std::uint8_t>(info, at) == kSizedFormat) {
      visit(read_at<std::uint8_t>(info, at + 1), info.subspan(at + kHeaderBytes));
      at += length;
    } else if (read_at<std::uint8_t>(info, at) == kFlagFormat) {
      visit(read_at<std::uint8_t>(info, at + 1), info.subspan(at, 0));
    }
  }
}

void read_resources(const ElfFile& elf, KernelListing& kernel) {
  for_each_record(elf.section(".nv.info").bytes, [&](unsigned attribute, auto payload) {
    const bool is_size = attribute == kFrameSize || attribute == kStackSize;
    if ((attribute != kRegisterCount && !is_size) ||
        elf.symbol(read_at<std::uint32_t>(payload, 0)).name != kernel.name) {
      return;
    }
    // With recursion, some compilers give the stack's size as all ones.
    const auto value = read_at<std::uint32_t>(payload, 4);
    if (is_size ? value > kMostLocalBytes && value != ~0U : value > kMostRegisters) {
      throw BadBytes(
          payload, 4,
          fmt::format("no thread has {} {}", value, is_size ? "bytes of stack" : "registers"));
    }
    if (!is_size) {
      kernel.registers = value;
    } else if (value != ~0U) {
      kernel.local_bytes = std::max(kernel.local_bytes, value);
    }
  });
  const ElfFile::Section section = elf.section(".nv.shared." + kernel.name);
  if (section.size > kMostSharedBytes) {
    throw BadBytes(section.header, 0, fmt::format("no block has {} shared bytes", section.size));
  }
  const auto shared = static_cast<unsigned>(section.size);
  kernel.shared_bytes = shared - std::min(shared, architecture(kernel.architecture).shared_start);
}

/// nvlink leaves out of a kernel's count some functions that it only calls through pointers.
void add_registers_of(const std::set<std::string_view>& sections, const ElfFile& elf,
                      KernelListing& kernel) {
  for_each_record(elf.section(".nv.info").bytes, [&](unsigned attribute, auto payload) {
    if (attribute != kRegisterCount) {
      return;
    }
    const unsigned count = std::min(read_at<std::uint32_t>(payload, 4), kMostRegisters);
    if (count > kernel.registers &&
        sections.contains(std::string(kCodePrefix) +
                          elf.symbol(read_at<std::uint32_t>(payload, 0)).name)) {
      kernel.registers = count;
    }
  });
}

void read_parameters(const ElfFile& elf, KernelListing& kernel) {
  kernel.parameter_base = architecture(kernel.architecture).parameter_base;
  for_each_record(elf.section(".nv.info." + kernel.name).bytes, [&](unsigned attribute, auto data) {
    if (attribute == kParameterBank) {
      kernel.parameter_base = read_at<std::uint16_t>(data, 4);
    } else if (attribute == kParameter || attribute == kLargeParameter) {
      const std::size_t ordinal = read_at<std::uint16_t>(data, 4);
      const auto packed_size = read_at<std::uint32_t>(data, 8);
      kernel.parameters.resize(std::max(kernel.parameters.size(), ordinal + 1));
      kernel.parameters[ordinal] = {read_at<std::uint16_t>(data, 6), attribute == kParameter
                                                                         ? packed_size >> 18
                                                                         : packed_size & 0xffff};
    }
  });
}

/// Before sm_90, a texture or surface object in `__constant__` memory is a bare bank and word.
bool names_constant_object(const ListedInstruction& listed) {
  const auto has = [&](const char* part) { return listed.text.find(part) != std::string::npos; };
  return has(", 0x3, 0x") &&
         std::ranges::any_of(std::array{"TEX", "TLD", "TXD", "SULD", "SUST"}, has);
}

/// Gives the kernel the constant banks that its code names.
void read_constants(const ElfFile& elf, const CubinData& data, KernelListing& kernel) {
  const auto names = [&](const std::string& operand) {
    return std::ranges::any_of(kernel.instructions, [&](const ListedInstruction& listed) {
      return listed.text.find(operand) != std::string::npos;
    });
  };
  const auto add = [&](unsigned bank, std::span<const std::byte> bytes) {
    if (!bytes.empty()) {
      kernel.constant_banks[bank].assign(bytes.begin(), bytes.end());
    }
  };
  // Bank 2 holds the kernel's own literals and jump tables.
  add(2, elf.section(".nv.constant2." + kernel.name).bytes);
  if (names("c[0x3]") || std::ranges::any_of(kernel.instructions, names_constant_object) ||
      names(
          fmt::format("c[0x0][{:#x}]", architecture(kernel.architecture).constant_window_offset))) {
    add(kVariableBank, elf.section(".nv.constant3").bytes);
  }
  if (names("c[0x4]") && !kernel.constant_banks.contains(kAddressBank)) {
    add(kAddressBank, data.address_bank);
  }
}

unsigned barriers_in(std::string_view instruction) {
  constexpr unsigned kAll = 16;
  if (instruction.find("BAR.") == std::string_view::npos) {
    return 0;
  }
  const std::vector<std::string_view> parts = words(instruction);
  const std::size_t opcode = parts.front().starts_with('@') ? 1 : 0;
  if (parts.size() <= opcode + 1 || !parts[opcode].starts_with("BAR.")) {
    return 0;
  }
  const std::string operand{parts[opcode + 1]};
  return operand.starts_with("0x")
             ? static_cast<unsigned>(std::strtoul(operand.c_str(), nullptr, 16)) + 1
             : kAll;
}

// CUDA 13 moved it up by a byte.
unsigned architecture_of(const ElfFile& elf) {
  return elf.flags() >> (elf.abi_version() >= 8 ? 8 : 0) & 0xff;
}

ElfFile checked_for_gpu(std::span<const std::byte> cubin) {
  ElfFile elf(cubin);
  if (read_at<Elf64_Ehdr>(cubin, 0).e_machine != EM_CUDA) {
    throw BadBytes(cubin, offsetof(Elf64_Ehdr, e_machine), "it is not code for a GPU");
  }
  return elf;
}

}  // namespace

/// It throws BadBytes.
class Cubin::Reader {
 public:
  Reader(std::span<const std::byte> bytes, Disassembler disassemble)
      : bytes_(bytes), disassemble_(std::move(disassemble)), elf_(checked_for_gpu(bytes)) {
    outline_.data = data_.module;
    for (const ElfFile::Section& section : elf_.sections()) {
      if (linker_.is_kernel(section)) {
        sections_.emplace(section.name.substr(kCodePrefix.size()), &section);
      }
    }
    for (const auto& [name, section] : sections_) {
      KernelListing& kernel = outline_.kernels.emplace_back();
      kernel.name = name;
      kernel.architecture = architecture_of(elf_);
      read_resources(elf_, kernel);
      read_parameters(elf_, kernel);
      if (const auto reached = linker_.reach(*section); reached.size() > 1) {
        add_registers_of(reached, elf_, kernel);
      }
    }
  }

  [[nodiscard]] const Listing& outline() const { return outline_; }

  KernelListing kernel(std::string_view name) {
    KernelListing kernel = outline_.kernel(name);
    const ElfFile::Section& section = *sections_.at(name);
    kernel.code_digest = digest_of(section.bytes);
    linker_.link(section, kernel);
    read_constants(elf_, data_, kernel);
    return kernel;
  }

  unsigned barriers_of(std::string_view name) {
    unsigned barriers = 0;
    for (const std::string_view section :
         linker_.reach(*sections_.at(outline_.kernel(name).name))) {
      if (const auto code = printed().find(section); code != printed().end()) {
        for (const std::string_view instruction : code->second.instructions) {
          barriers = std::max(barriers, barriers_in(instruction));
        }
      }
    }
    return barriers;
  }

 private:
  const PrintedSections& printed() {
    if (!printed_) {
      text_ = disassemble_(bytes_);
      printed_ = split_disassembly(text_);
    }
    return *printed_;
  }

  std::span<const std::byte> bytes_;
  Disassembler disassemble_;
  ElfFile elf_;
  CubinData data_ = read_data(elf_);
  std::string text_;
  std::optional<PrintedSections> printed_;
  Linker linker_{elf_, data_, [this]() -> const PrintedSections& { return printed(); }};
  std::map<std::string_view, const ElfFile::Section*> sections_;  ///< Of the kernels.
  Listing outline_;
};

Cubin::Cubin(std::vector<std::byte> bytes, Disassembler disassemble) : bytes_(std::move(bytes)) {
  try {
    reader_ = std::make_unique<Reader>(bytes_, std::move(disassemble));
  } catch (const BadBytes& bad) {
    throw bad.within(bytes_);
  }
}

Cubin::~Cubin() = default;

const Listing& Cubin::outline() const { return reader_->outline(); }

KernelListing Cubin::kernel(std::string_view name) try {
  return reader_->kernel(name);
} catch (const BadBytes& bad) {
  throw bad.within(bytes_);
}

unsigned Cubin::barriers_of(std::string_view name) { return reader_->barriers_of(name); }

Listing list_cubin(std::span<const std::byte> cubin, std::string_view disassembly) {
  Cubin code({cubin.begin(), cubin.end()}, [&](auto) { return std::string{disassembly}; });
  Listing listing = code.outline();
  for (KernelListing& kernel : listing.kernels) {
    kernel = code.kernel(kernel.name);
  }
  return listing;
}

CompilerNotes compiler_notes(std::span<const std::byte> cubin) try {
  constexpr std::string_view kInfoPrefix = ".nv.info.";
  constexpr std::size_t kPtxArchitectureAt = 0x1a;
  const ElfFile elf(cubin);
  const auto note = elf.section(".note.nv.cuinfo").bytes;
  CompilerNotes notes{
      note.empty() ? elf.flags() >> 16 & 0xff : read_at<std::uint16_t>(note, kPtxArchitectureAt),
      elf.section(".nv.constant3").size,
      {}};
  for (const ElfFile::Section& section : elf.sections()) {
    if (section.name.starts_with(kInfoPrefix)) {
      const std::string kernel{section.name.substr(kInfoPrefix.size())};
      for_each_record(section.bytes, [&](unsigned attribute, auto payload) {
        if (attribute == kLaunchBound) {
          const auto [x, y, z] = read_at<std::array<std::uint32_t, 3>>(payload, 0);
          notes.launch_bounds.emplace(kernel, x * y * z);
        } else if (attribute == kClusterShape) {
          notes.clusters[kernel].shape = read_at<std::array<std::uint32_t, 3>>(payload, 0);
        } else if (attribute == kNeedsClusters) {
          notes.clusters[kernel].are_needed = true;
        } else if (attribute == kLargestCluster) {
          notes.clusters[kernel].most_blocks = read_at<std::uint32_t>(payload, 0);
        }
      });
    }
  }
  for (std::size_t index = 0; index < elf.symbol_count(); ++index) {
    if (const ElfFile::Symbol symbol = elf.symbol(index);
        symbol.is_function && symbol.section == SHN_UNDEF &&
        std::ranges::count(kBuiltinNames, symbol.name) == 0) {
      notes.missing_functions.push_back(symbol.name);
    }
  }
  return notes;
} catch (const BadBytes& bad) {
  throw bad.within(cubin);
}

std::map<std::string, std::string> code_digests(std::span<const std::byte> cubin) try {
  std::map<std::string, std::string> digests;
  for (const ElfFile elf(cubin); const ElfFile::Section& section : elf.sections()) {
    if (section.name.starts_with(kCodePrefix)) {
      digests.emplace(section.name.substr(kCodePrefix.size()), digest_of(section.bytes));
    }
  }
  return digests;
} catch (const BadBytes& bad) {
  throw bad.within(cubin);
}

}  // namespace weft::isa
