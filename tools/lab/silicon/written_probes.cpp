// Probes in machine code, for address forms and branches that the compiler does not emit on demand.
#include "tools/lab/silicon/written_probes.h"

#include "sim/isa/architecture.h"
#include "tools/lab/silicon/assembly.h"
#include "tools/lab/silicon/probe_layout.h"

namespace weft::silicon {
namespace {

// Ordinary registers. The two parameters are in the uniform ones of the same numbers as well.
constexpr unsigned kThread = 0;
constexpr unsigned kStack = 1;
constexpr unsigned kOwnOutput = 2;
constexpr unsigned kInput = kDescriptorRegister + 2;
constexpr unsigned kOutput = kInput + 2;
constexpr unsigned kOffset = 10;  ///< A pair.
constexpr unsigned kData = 12;    ///< Four words.
constexpr unsigned kUniformOffset = 10;
constexpr unsigned kOutputBytes = 4 * kProbeOutputWords;

/// IMAD.WIDE.U32 target, thread, factor, addend
Encoding scale_thread(unsigned target, std::uint32_t factor, unsigned addend = kRz) {
  return Encoding(Opcode::ImadWide, Shape::ImmediateB)
      .with(field::kResult, target)
      .with(field::kFirstSource, kThread)
      .with(field::kImmediate, factor)
      .with(field::kThirdSource, addend)
      .with(field::kFirstPredicateResult, kPt)
      .with(field::kFirstPredicate, kNot | kPt);
}

Code probe_start(unsigned architecture) {
  constexpr Field kSpecialRegister{72, 8};
  constexpr unsigned kThreadX = 0x21;
  Code code = load_parameters(4, architecture);
  code.push_back(Encoding(Opcode::S2r, Shape::ImmediateB)
                     .with(field::kResult, kThread)
                     .with(kSpecialRegister, kThreadX)
                     .with(field::kWriteScoreboard, 0));
  constexpr Field kUntilAtMost{47};
  code.push_back(Encoding(Opcode::Depbar, Shape::ImmediateB).with(kUntilAtMost, 1));
  code.push_back(scale_thread(kOwnOutput, kOutputBytes, kOutput));
  return code;
}

/// An access to the data registers at [Rlane+URuniform+offset].
Encoding data_access(Opcode opcode, unsigned lane, unsigned uniform, std::int32_t offset,
                     AccessSize size = kFourWords) {
  constexpr std::uint32_t kPlainLocalAccess = 0x1000;
  Encoding access(opcode, Shape::ImmediateB);
  if (opcode == Opcode::Ldg || opcode == Opcode::Stg) {
    constexpr Field kHasDescriptor{76};
    access = access.with(field::kAccessModifiers, kPlainGlobalAccess).with(kHasDescriptor, 0);
  } else if (opcode == Opcode::Ldl || opcode == Opcode::Stl) {
    access = access.with(field::kAccessModifiers, kPlainLocalAccess);
  }
  access = access.with(field::kFirstSource, lane)
               .with(field::kAddressOffset, static_cast<std::uint32_t>(offset))
               .with(field::kAccessSize, size)
               .with(field::kNamesUniformRegister, 1);
  if (opcode >= Opcode::Stg) {
    return access.with(field::kSecondSource, kData)
        .with(field::kThirdSource, uniform)
        .with(field::kReadScoreboard, 0);
  }
  return access.with(field::kResult, kData)
      .with(field::kSecondSource, uniform)
      .with(field::kFirstPredicateResult, opcode == Opcode::Ldg ? kPt : 0)
      .with(field::kWriteScoreboard, 0);
}

Code address_forms(unsigned architecture) {
  constexpr Field kWideLaneAddress{90};
  constexpr Field kAddressScale{78, 2};
  constexpr Field kEviction{84, 3};
  constexpr unsigned kLastUse = 3;
  Code code = probe_start(architecture);
  // The first 32 bytes of a thread's output are for the stores under test.
  unsigned shown = 16;
  const auto load_and_show = [&](Encoding load) {
    code.insert(code.end(), {load, store_four_words(kOwnOutput, shown += 16, kData)});
  };

  code.push_back(scale_thread(kOffset, 16));
  load_and_show(data_access(Opcode::Ldg, kRz, kInput, 48).with(kWideLaneAddress, 0));
  load_and_show(data_access(Opcode::Ldg, kOffset, kInput, 16));
  load_and_show(data_access(Opcode::Ldg, kOffset, kInput, 32).with(kWideLaneAddress, 0));
  code.insert(code.end(),
              {scale_thread(kOffset, kOutputBytes), data_access(Opcode::Stg, kOffset, kOutput, 0),
               data_access(Opcode::Stg, kOffset, kOutput, 16).with(kWideLaneAddress, 0)});

  // A thread uses only its own 16 bytes of shared memory, which it names in each scale.
  code.insert(code.end(),
              {set_uniform(kUniformOffset, isa::architecture(architecture).shared_start + 32),
               scale_thread(kOffset, 16), data_access(Opcode::Sts, kOffset, kUniformOffset, -16)});
  load_and_show(data_access(Opcode::Lds, kOffset, kUniformOffset, -12, kOneWord));
  for (unsigned scale = 1; architecture < 90 && scale <= 3; ++scale) {
    code.push_back(scale_thread(kOffset, 8 >> scale));
    code.push_back(data_access(Opcode::Sts, kOffset, kUniformOffset, -16, kOneWord)
                       .with(kAddressScale, scale));
    load_and_show(data_access(Opcode::Lds, kOffset, kUniformOffset, -8, kTwoWords)
                      .with(kAddressScale, scale));
  }

  code.insert(code.end(), {load_uniform(kStack, isa::kStackTopOffset), copy_from_uniform(kStack),
                           set_uniform(kUniformOffset, 16),
                           data_access(Opcode::Stl, kStack, kUniformOffset, -48)});
  load_and_show(data_access(Opcode::Ldl, kStack, kUniformOffset, -40, kTwoWords));
  load_and_show(data_access(Opcode::Ldl, kRz, kStack, -28, kOneWord).with(kEviction, kLastUse));
  code.push_back(kExit);
  return code;
}

/// Branches and exits with two predicates, each followed by a store that shows it, and guards.
Code branch_forms(unsigned architecture) {
  Code code = probe_start(architecture);
  code.insert(code.end(), {scale_thread(kData, 3), scale_thread(kData + 2, 5)});
  for (unsigned number = 0; number < 6; ++number) {
    code.push_back(bit_to_predicate(kThread, number));
  }
  const Field words_skipped = architecture >= 90 ? Field{16, 8} : Field{34, 8};
  const Encoding skip_one = Encoding(Opcode::Bra, Shape::ImmediateB).with(words_skipped, 4);
  unsigned shown = 0;
  const auto add = [&](Encoding jump, unsigned guard, unsigned second) {
    code.push_back(jump.with(field::kGuard, guard).with(field::kFirstPredicate, second));
    code.push_back(store_four_words(kOwnOutput, shown += 16, kData));
  };
  add(skip_one, 0, 1);
  add(skip_one, kNot | 0, 2);
  add(skip_one, 1, kNot | 2);
  add(skip_one, kPt, 3);
  add(skip_one, 4, kNot | kPt);
  // Only the sixth predicate is the same for all lanes of a warp.
  const Encoding if_all = Encoding(skip_one).with(Field{32, 1}, 1);
  add(if_all, 0, kPt);
  add(if_all, 5, kPt);
  add(if_all, 5, 1);
  code.insert(code.end(),
              {scale_thread(kOffset, 16),
               data_access(Opcode::Ldg, kOffset, kInput, 16).with(field::kGuard, 2),
               store_four_words(kOwnOutput, shown += 16, kData).with(field::kGuard, kNot | 3),
               store_four_words(kOwnOutput, 0, kRz).with(field::kGuard, 1)});
  add(kExit, 0, 3);
  add(kExit, kNot | 1, kNot | 4);
  add(kExit, kPt, 5);
  code.push_back(kExit);
  return code;
}

}  // namespace

std::vector<std::byte> with_written_probes(std::vector<std::byte> cubin, unsigned architecture) {
  cubin = with_code(std::move(cubin), "written_addresses", address_forms(architecture));
  return with_code(std::move(cubin), "written_branches", branch_forms(architecture));
}

}  // namespace weft::silicon
