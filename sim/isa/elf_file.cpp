#include "sim/isa/elf_file.h"

#include <elf.h>

namespace weft::isa {
namespace {

std::string string_at(std::span<const std::byte> table, std::uint64_t offset) {
  std::string text;
  for (char c = 0; (c = read_at<char>(table, offset + text.size())) != 0;) {
    text += c;
  }
  return text;
}

std::span<const std::byte> contents_of(const Elf64_Shdr& header, std::span<const std::byte> image) {
  if (header.sh_type == SHT_NOBITS) {
    return {};
  }
  if (header.sh_offset > image.size() || header.sh_size > image.size() - header.sh_offset) {
    throw InputError("a section lies outside the file");
  }
  return image.subspan(header.sh_offset, header.sh_size);
}

}  // namespace

ElfFile::ElfFile(std::span<const std::byte> image) {
  const auto header = read_at<Elf64_Ehdr>(image, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) {
    throw InputError("it is not a 64-bit ELF file");
  }
  flags_ = header.e_flags;
  abi_version_ = header.e_ident[EI_ABIVERSION];
  const auto section_header = [&](unsigned index) {
    return read_at<Elf64_Shdr>(image, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto names = contents_of(section_header(header.e_shstrndx), image);
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr section = section_header(index);
    sections_.push_back(
        {string_at(names, section.sh_name), contents_of(section, image), section.sh_size});
  }
}

ElfFile::Section ElfFile::section(std::string_view name) const {
  for (const Section& candidate : sections_) {
    if (candidate.name == name) {
      return candidate;
    }
  }
  return {};
}

std::size_t ElfFile::symbol_count() const {
  return section(".symtab").bytes.size() / sizeof(Elf64_Sym);
}

ElfFile::Symbol ElfFile::symbol(std::size_t index) const {
  const auto entry = read_at<Elf64_Sym>(section(".symtab").bytes, index * sizeof(Elf64_Sym));
  return {string_at(section(".strtab").bytes, entry.st_name), entry.st_shndx, entry.st_value,
          entry.st_size, entry.st_other};
}

}  // namespace weft::isa
