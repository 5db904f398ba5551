// The arithmetic forms that are run on a card, family by family.
#pragma once

#include <numeric>
#include <vector>

#include "tools/lab/silicon/cases.h"
#include "tools/lab/silicon/forms/form_set.h"

namespace weft::silicon {

constexpr unsigned kNever = kNot | kPt;
constexpr unsigned kP = kSourcePredicate;

inline const std::vector kShapesOfB{Shape::Registers, Shape::ImmediateB, Shape::ConstantB,
                                    Shape::UniformB};
inline const std::vector kShapesOfC{Shape::ImmediateC, Shape::ConstantC, Shape::UniformC};
inline const std::vector kAllShapes{Shape::Registers, Shape::ImmediateB, Shape::ConstantB,
                                    Shape::UniformB,  Shape::ImmediateC, Shape::ConstantC,
                                    Shape::UniformC};

inline std::vector<std::uint32_t> all_below(unsigned end) {
  std::vector<std::uint32_t> values(end);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

struct FormFamily {
  CaseKind cases;
  FormSet forms;
};

FormSet integer_arithmetic_forms(unsigned architecture);
FormSet integer_function_forms(unsigned architecture);
std::vector<FormFamily> float_families(unsigned architecture);
std::vector<FormFamily> conversion_families(unsigned architecture);

}  // namespace weft::silicon
