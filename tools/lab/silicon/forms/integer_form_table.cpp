// Moves, sums, products, logic and comparisons of integers: a function for each instruction.
#include "tools/lab/silicon/forms/form_table.h"

namespace weft::silicon {
namespace {

using namespace field;
using enum Shape;

constexpr Field kTakesCarry{74};
constexpr Field kUpperWord{80};

FormSet guarded(const FormSet& forms) {
  return forms.each(kGuard, {kPt, kGuardPredicate, kNot | kGuardPredicate});
}

/// The forms without a carry-in, and as .X with one.
FormSet with_and_without_carry(const FormSet& forms) {
  return forms.with(kFirstPredicate, kNever) +
         forms.with(kTakesCarry, 1).in_turn(kFirstPredicate, {kP, kP, kNot | kP});
}

FormSet moves(unsigned sm) {
  const FormSet uniform =
      FormSet(Opcode::Mov, "b", {ImmediateB, UniformB}, sm).with(kUniformOpcode, 1);
  // The pair is c and its upper word, though ULDC has only the one shape.
  const FormSet constants =
      FormSet(Opcode::Uldc, "b", {ConstantB}, sm).with(kAccessSize, kOneWord) +
      FormSet(Opcode::Uldc, "b", {ConstantC}, sm)
          .with(kShape, static_cast<unsigned>(ConstantB))
          .with(kAccessSize, kTwoWords);
  return guarded(FormSet(Opcode::Mov, "b", kShapesOfB, sm).with(kMovedBytes, 0xf) + uniform +
                 constants);
}

FormSet half_constants(unsigned sm) {
  constexpr Field kLowerHalf{32, 16};
  constexpr Field kUpperHalf{48, 16};
  // Zeros, subnormals, the smallest and largest normals and others, with both signs in each half.
  const std::vector<std::uint32_t> halves{0,      1,      0x3ff,  0x400,  0x3555, 0x7bff,
                                          0x8000, 0x8001, 0x83ff, 0xbc01, 0xfbff};
  return FormSet(Opcode::Hfma2Mma, "abc", {ImmediateC}, sm)
      .with_zero_register(kFirstSource)
      .with_zero_register(kThirdSource)
      .with(kNegatesFirstSource, 1)
      .each(kLowerHalf, halves)
      .each(kUpperHalf, halves);
}

FormSet selections(unsigned sm) {
  return FormSet(Opcode::Sel, "ab", kShapesOfB, sm)
      .each(kFirstPredicate, {kP, kNot | kP, kPt, kNever})
      .and_uniform();
}

FormSet two_way_sums(unsigned sm) {
  constexpr Field kTwoHalves{73};
  return FormSet(Opcode::Viadd, "ab", kShapesOfB, sm).either_sign('b').off_and_on(kTwoHalves);
}

FormSet three_way_sums(unsigned sm) {
  const FormSet sums = FormSet(Opcode::Iadd3, "abc", kShapesOfB, sm).and_uniform();
  const FormSet signs =
      sums.either_sign('a').either_sign('b').without_two_negations().either_sign('c');
  const FormSet outs =
      signs.each(kFirstPredicateResult, {kPt, 0}).with(kSecondPredicateResult, kPt) +
      signs.with(kSecondPredicateResult, 1);
  return outs.with(kFirstPredicate, kNever).with(kSecondPredicate, kNever) +
         outs.with(kTakesCarry, 1)
             .with(kFirstPredicate, kP)
             .each(kSecondPredicate, {kP + 1, kNever}) +
         guarded(sums.with(kTakesCarry, 1)
                     .with(kSecondPredicateResult, 1)
                     .with(kFirstPredicate, kNot | kP)
                     .with(kSecondPredicate, kNot | (kP + 1)));
}

FormSet products(unsigned sm) {
  // A 64-bit addend is never an immediate.
  const std::vector<Shape> shapes{Registers, ImmediateB, ConstantB, UniformB, ConstantC, UniformC};
  const FormSet narrow =
      FormSet(Opcode::Imad, "abc", kAllShapes, sm).with(kFirstPredicateResult, kPt).and_uniform();
  const FormSet wide = FormSet(Opcode::ImadWide, "abc", shapes, sm).and_uniform() +
                       FormSet(Opcode::ImadHi, "abc", shapes, sm);
  // nvdisasm calls these .MOV, .IADD and .SHL.
  const FormSet by_immediate = FormSet(Opcode::Imad, "abc", {ImmediateB}, sm)
                                   .with(kFirstPredicateResult, kPt)
                                   .each(kImmediate, {1, 16});
  const FormSet aliases = narrow.with_zero_register(kFirstSource) + by_immediate +
                          by_immediate.with_zero_register(kThirdSource);
  return with_and_without_carry((narrow + wide.each(kFirstPredicateResult, {kPt, 0}))
                                    .off_and_on(kSigned)
                                    .either_sign('c')) +
         aliases.off_and_on(kSigned).with(kFirstPredicate, kNever);
}

FormSet bitwise_logic(unsigned sm) {
  const FormSet tables =
      FormSet(Opcode::Lop3, "abc", {Registers}, sm).each(kTruthTable, all_below(256));
  const FormSet shapes = FormSet(Opcode::Lop3, "abc", kShapesOfB, sm)
                             .and_uniform()
                             .each(kFirstPredicateResult, {kPt, 0})
                             .each(kTruthTable, {0xc0, 0x96, 0xb8});
  return (tables + shapes + shapes.with_zero_register(kResult)).with(kFirstPredicate, kNever) +
         shapes.with(kFirstPredicateResult, 0).in_turn(kFirstPredicate, {kP, kNot | kP, kPt});
}

FormSet predicate_logic_forms(unsigned sm) {
  const FormSet plain = FormSet(Opcode::Plop3, "b", {ImmediateB}, sm)
                            .with(kResult, 0)
                            .with(kSecondPredicateResult, kPt)
                            .with(kFirstPredicate, kP)
                            .with(kSecondPredicate, kP + 1)
                            .with(kThirdPredicate, kP + 2);
  constexpr Field kTableLow{64, 3};
  constexpr Field kTableHigh{72, 5};
  constexpr Field kThirdIsUniform{67};
  const FormSet negations =
      (plain.off_and_on(kThirdIsUniform) + plain.with(kUniformOpcode, 1).with(kThirdIsUniform, 1))
          .each(kFirstPredicate, {kP, kNot | kP, kPt})
          .each(kSecondPredicate, {kP + 1, kNot | (kP + 1)})
          .each(kThirdPredicate, {kP + 2, kNot | (kP + 2)});
  return plain.each(kTableHigh, all_below(32)).each(kTableLow, all_below(8)) +
         negations.with(kTableHigh, 0x15).with(kTableLow, 4);
}

FormSet shifts(unsigned sm) {
  constexpr Field kType{73, 2};
  constexpr Field kWraps{75};
  constexpr Field kRight{76};
  return FormSet(Opcode::Shf, "abc", kAllShapes, sm)
      .and_uniform()
      .each(kType, all_below(4))
      .off_and_on(kWraps)
      .off_and_on(kRight)
      .off_and_on(kUpperWord);
}

FormSet shifted_sums(unsigned sm) {
  constexpr Field kDistance{75, 5};
  const FormSet two =
      FormSet(Opcode::Lea, "ab", kShapesOfB, sm).and_uniform().with_zero_register(kThirdSource);
  const FormSet upper =
      FormSet(Opcode::Lea, "abc", kShapesOfB, sm).and_uniform() + two.with(kSigned, 1);
  const FormSet immediate_upper = FormSet(Opcode::Lea, "abc", {ImmediateC}, sm).and_uniform();
  const FormSet signs =
      (two + upper.with(kUpperWord, 1)).either_sign('b') + immediate_upper.with(kUpperWord, 1);
  return with_and_without_carry(signs.either_sign('a').each(kFirstPredicateResult, {kPt, 0}))
      .in_turn(kDistance, {0, 1, 2, 4, 13, 30, 31})
      .without_two_negations();
}

FormSet permutations(unsigned sm) {
  return FormSet(Opcode::Prmt, "abc", kShapesOfB, sm).and_uniform() +
         FormSet(Opcode::Prmt, "abc", kShapesOfC, sm) +
         FormSet(Opcode::Prmt, "abc", {ImmediateB}, sm)
             .each(kImmediate, {0x0123, 0x7654, 0xfa98, 0x1'4c62});
}

FormSet comparisons(unsigned sm) {
  constexpr Field kExtended{72};
  constexpr Field kCombination{74, 2};
  constexpr Field kComparison{76, 3};
  const FormSet plain = FormSet(Opcode::Isetp, "ab", kShapesOfB, sm)
                            .with(kResult, 0)
                            .and_uniform()
                            .off_and_on(kSigned)
                            .each(kCombination, all_below(3))
                            .each(kComparison, {1, 2, 3, 4, 5, 6})
                            .with(kSecondPredicateResult, 1)
                            .in_turn(kFirstPredicate, {kP, kNot | kP, kP, kP, kNot | kP});
  return plain.with(kThirdPredicate, kPt) +
         plain.with(kExtended, 1)
             .in_turn(kThirdPredicate, {kP + 1, kP + 1, kP + 1, kP + 1, kNot | (kP + 1)});
}

}  // namespace

FormSet integer_arithmetic_forms(unsigned architecture) {
  FormSet forms;
  for (const auto family : {moves, selections, three_way_sums, products, bitwise_logic, shifts,
                            shifted_sums, permutations, comparisons}) {
    forms = forms + family(architecture).with_immediates(kEdgeValues);
  }
  if (architecture >= 90) {
    forms = forms + two_way_sums(architecture).with_immediates(kEdgeValues) +
            half_constants(architecture);
  }
  return forms + predicate_logic_forms(architecture);
}

}  // namespace weft::silicon
