// Just enough of the 128-bit machine code of sm_80 to sm_90 to write the cases and their harness.
// A mistake here cannot pass for a result: the executor reads what nvdisasm makes of the bits.
#pragma once

#include <array>
#include <cstdint>

namespace weft::silicon {

/// Some bits of an instruction, all in one half of it.
struct Field {
  unsigned first;
  unsigned width = 1;
};

namespace field {
constexpr Field kOpcode{0, 9};
constexpr Field kUniformOpcode{7};
constexpr Field kShape{9, 3};
constexpr Field kResult{16, 8};
constexpr Field kFirstSource{24, 8};
constexpr Field kSecondSource{32, 8};
constexpr Field kImmediate{32, 32};
constexpr Field kConstantOffset{38, 16};
constexpr Field kThirdSource{64, 8};
constexpr Field kTruthTable{72, 8};
constexpr Field kMovedBytes{72, 4};
constexpr Field kNegatesFirstSource{72};
constexpr Field kSigned{73};
constexpr Field kRounding{78, 2};
constexpr Field kFlushes{80};
constexpr Field kAddressOffset{40, 24};
constexpr Field kAccessModifiers{72, 24};
constexpr Field kAccessSize{73, 3};
constexpr Field kWriteScoreboard{110, 3};
constexpr Field kReadScoreboard{113, 3};
constexpr Field kNamesUniformRegister{91};
constexpr Field kFirstPredicateResult{81, 3};
constexpr Field kSecondPredicateResult{84, 3};
// A predicate that is read has a fourth bit, `kNot`.
constexpr Field kGuard{12, 4};
constexpr Field kFirstPredicate{87, 4};
constexpr Field kSecondPredicate{77, 4};
constexpr Field kThirdPredicate{68, 4};
}  // namespace field

constexpr unsigned kPt = 7;
constexpr unsigned kNot = 8;
constexpr unsigned kRz = 255;
constexpr unsigned kUrz = 63;

enum AccessSize : std::uint32_t { kOneWord = 4, kTwoWords, kFourWords };
/// The modifiers of a weak LDG.E or STG.E with a descriptor and a 64-bit register address.
constexpr std::uint32_t kPlainGlobalAccess = 0x0c'1011;

enum class Opcode : unsigned {
  Mov = 0x02,
  P2r = 0x03,
  R2p = 0x04,
  Sel = 0x07,
  Fsel = 0x08,
  Fmnmx = 0x09,
  Fset = 0x0a,
  Fsetp = 0x0b,
  Isetp = 0x0c,
  Vimnmx3 = 0x0f,
  Iadd3 = 0x10,
  Lea = 0x11,
  Lop3 = 0x12,
  Iabs = 0x13,
  Vabsdiff = 0x14,
  Vabsdiff4 = 0x15,
  Prmt = 0x16,
  Imnmx = 0x17,
  Shf = 0x19,
  Sgxt = 0x1a,
  Bmsk = 0x1b,
  Plop3 = 0x1c,
  Plop3Signs = 0x1f,
  Fmul = 0x20,
  Fadd = 0x21,
  Ffma = 0x23,
  Imad = 0x24,
  ImadWide = 0x25,
  Idp = 0x26,
  ImadHi = 0x27,
  Dmul = 0x28,
  Dadd = 0x29,
  Dsetp = 0x2a,
  Dfma = 0x2b,
  Hadd2 = 0x30,
  Hfma2 = 0x31,
  Hmul2 = 0x32,
  Hset2 = 0x33,
  Hsetp2 = 0x34,
  Hfma2Mma = 0x35,
  Viadd = 0x36,
  I2i = 0x38,
  I2ip = 0x39,
  F2fp = 0x3e,
  Hmnmx2 = 0x40,
  F2ip = 0x43,
  I2fp = 0x45,
  Viaddmnmx = 0x46,
  Vimnmx = 0x48,
  Uiadd3Wide = 0x97,
  Uldc = 0xb9,
  Uflo = 0xbd,
  Ubrev = 0xbe,
  Upopc = 0xbf,
  Flo = 0x100,
  Brev = 0x101,
  Fchk = 0x102,
  F2f = 0x104,
  F2i = 0x105,
  I2f = 0x106,
  Frnd = 0x107,
  Mufu = 0x108,
  Popc = 0x109,
  F2fWide = 0x110,
  F2iWide = 0x111,
  I2fWide = 0x112,
  FrndWide = 0x113,
  Nop = 0x118,
  S2r = 0x119,
  Depbar = 0x11a,
  Bra = 0x147,
  Exit = 0x14d,
  Ldg = 0x181,
  Ldl = 0x183,
  Lds = 0x184,
  Stg = 0x186,
  Stl = 0x187,
  Sts = 0x188,
};

/// Which of the sources b and c is not a plain register. That one takes the second source's bits,
/// and the other one the third's.
enum class Shape : unsigned {
  Registers = 1,
  ImmediateC,
  ConstantC,
  ImmediateB,
  ConstantB,
  UniformB,
  UniformC,
};

class Encoding {
 public:
  /// Unguarded. It waits for scoreboard 0 and then stalls longest, so no order needs more care.
  constexpr Encoding(Opcode opcode, Shape shape) {
    *this = with(field::kOpcode, static_cast<unsigned>(opcode))
                .with(field::kShape, static_cast<unsigned>(shape))
                .with(field::kGuard, kPt);
  }

  [[nodiscard]] constexpr Encoding with(Field bits, std::uint32_t value) const {
    Encoding changed = *this;
    std::uint64_t& half = changed.halves_[bits.first / 64];
    const std::uint64_t mask = ((std::uint64_t{1} << bits.width) - 1) << bits.first % 64;
    half = (half & ~mask) | (std::uint64_t{value} << bits.first % 64 & mask);
    return changed;
  }
  [[nodiscard]] constexpr std::uint32_t operator[](Field bits) const {
    return static_cast<std::uint32_t>(halves_[bits.first / 64] >> bits.first % 64 &
                                      ((std::uint64_t{1} << bits.width) - 1));
  }

  [[nodiscard]] constexpr Shape shape() const { return Shape{(*this)[field::kShape]}; }
  [[nodiscard]] constexpr bool is_uniform() const { return (*this)[field::kUniformOpcode] != 0; }
  /// The same instruction on uniform registers and predicates.
  [[nodiscard]] constexpr Encoding uniform_twin() const {
    return with(field::kUniformOpcode, 1).with(field::kNamesUniformRegister, 1);
  }

 private:
  std::array<std::uint64_t, 2> halves_{0, 0x001f'de00'0000'0000};
};
static_assert(sizeof(Encoding) == 16);

}  // namespace weft::silicon
