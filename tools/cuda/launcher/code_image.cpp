#include "tools/cuda/launcher/code_image.h"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "sim/isa/listing/elf_file.h"

namespace weft::cuda::launcher {
namespace {

constexpr std::string_view kFatStart = "\x50\xed\x55\xba";
constexpr std::string_view kWrapperStart = "\xb1\x43\x62\x46";

template <class T>
T value_at(const std::byte* start, std::uint64_t offset) {
  return isa::read_at<T>({start + offset, sizeof(T)}, 0);
}

/// Its two tables come after all that they describe.
std::uint64_t size_of_elf(const std::byte* start) {
  const auto header = value_at<Elf64_Ehdr>(start, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_CUDA) {
    throw InputError("it is an ELF file, but no cubin");
  }
  std::uint64_t size =
      std::max(header.e_shoff + std::uint64_t{header.e_shnum} * sizeof(Elf64_Shdr),
               header.e_phoff + std::uint64_t{header.e_phnum} * sizeof(Elf64_Phdr));
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    const auto section = value_at<Elf64_Shdr>(start, header.e_shoff + index * sizeof(Elf64_Shdr));
    if (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_STRTAB ||
        section.sh_type == SHT_SYMTAB) {
      size = std::max(size, section.sh_offset + section.sh_size);
    }
  }
  return size;
}

}  // namespace

ImageKind kind_of_image(std::span<const std::byte> image) {
  const std::string_view text{reinterpret_cast<const char*>(image.data()), image.size()};
  if (text.starts_with(kFatStart)) {
    return ImageKind::FatBinary;
  }
  if (text.starts_with(ELFMAG)) {
    return ImageKind::Cubin;
  }
  return text.find(".version") != std::string_view::npos ? ImageKind::Ptx : ImageKind::Unknown;
}

std::span<const std::byte> image_at(const void* start) {
  const auto* const bytes = static_cast<const std::byte*>(start);
  const auto* const text = static_cast<const char*>(start);
  const auto starts_with = [&](std::string_view magic) {
    return std::strncmp(text, magic.data(), magic.size()) == 0;
  };
  if (starts_with(kWrapperStart)) {
    return image_at(value_at<const void*>(bytes, 8));
  }
  if (starts_with(kFatStart)) {
    return {bytes, value_at<std::uint16_t>(bytes, 6) + value_at<std::uint64_t>(bytes, 8)};
  }
  return {bytes, starts_with(ELFMAG) ? size_of_elf(bytes) : std::strlen(text)};
}

unsigned architecture_of_cubin(std::span<const std::byte> cubin) {
  if (isa::read_at<Elf64_Ehdr>(cubin, 0).e_machine != EM_CUDA) {
    throw InputError("it is an ELF file, but no cubin");
  }
  const isa::ElfFile elf(cubin);
  return elf.flags() >> (elf.abi_version() >= 8 ? 8 : 0) & 0xff;  // CUDA 13 moved it by a byte.
}

}  // namespace weft::cuda::launcher
