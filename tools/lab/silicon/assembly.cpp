#include "tools/lab/silicon/assembly.h"

#include "sim/isa/architecture.h"
#include "sim/isa/listing/elf_file.h"

namespace weft::silicon {

Code load_parameters(unsigned words, unsigned architecture) {
  const unsigned descriptor = isa::architecture(architecture).descriptor_offset;
  Code code{load_uniform(kDescriptorRegister, descriptor),
            load_uniform(kDescriptorRegister + 1, descriptor + 4)};
  for (unsigned word = 0; word < words; ++word) {
    const unsigned target = kDescriptorRegister + 2 + word;
    code.push_back(load_uniform(target, isa::architecture(architecture).parameter_base + 4 * word));
    code.push_back(copy_from_uniform(target));
  }
  return code;
}

Encoding load_uniform(unsigned target, unsigned offset) {
  return Encoding(Opcode::Uldc, Shape::ConstantB)
      .with(field::kResult, target)
      .with(field::kConstantOffset, offset)
      .with(field::kAccessSize, kOneWord);
}

Encoding set_uniform(unsigned target, std::uint32_t value) {
  return Encoding(Opcode::Mov, Shape::ImmediateB)
      .with(field::kUniformOpcode, 1)
      .with(field::kResult, target)
      .with(field::kImmediate, value);
}

Encoding copy_from_uniform(unsigned number) {
  return Encoding(Opcode::Mov, Shape::UniformB)
      .with(field::kResult, number)
      .with(field::kSecondSource, number)
      .with(field::kNamesUniformRegister, 1)
      .with(field::kMovedBytes, 0xf);
}

Encoding bit_to_predicate(unsigned source, unsigned number, bool uniform) {
  constexpr std::uint32_t kAAndB = 0xc0;
  const Encoding test = Encoding(Opcode::Lop3, Shape::ImmediateB)
                            .with(field::kFirstPredicateResult, number)
                            .with(field::kResult, uniform ? kUrz : kRz)
                            .with(field::kFirstSource, source)
                            .with(field::kImmediate, 1U << number)
                            .with(field::kThirdSource, source)
                            .with(field::kTruthTable, kAAndB)
                            .with(field::kFirstPredicate, kNot | kPt);
  return uniform ? test.uniform_twin() : test;
}

Encoding store_four_words(unsigned address, unsigned offset, unsigned data) {
  return Encoding(Opcode::Stg, Shape::ImmediateB)
      .with(field::kAccessModifiers, kPlainGlobalAccess)
      .with(field::kAccessSize, kFourWords)
      .with(field::kThirdSource, kDescriptorRegister)
      .with(field::kFirstSource, address)
      .with(field::kAddressOffset, offset)
      .with(field::kSecondSource, data)
      .with(field::kReadScoreboard, 0);
}

std::vector<std::byte> with_code(std::vector<std::byte> cubin, const std::string& kernel,
                                 Code code) {
  const auto room = isa::ElfFile(cubin).section(".text." + kernel).bytes;
  if (room.size() < std::span{code}.size_bytes()) {
    throw InputError("kernel " + kernel + " is too short for the code that is to replace it");
  }
  code.resize(room.size() / sizeof(Encoding), kNop);
  std::memcpy(cubin.data() + (room.data() - cubin.data()), code.data(), room.size());
  return cubin;
}

}  // namespace weft::silicon
