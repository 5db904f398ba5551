#include "tools/lab/silicon/forms/form_set.h"

#include <random>

#include "sim/isa/architecture.h"
#include "tools/lab/silicon/cases.h"

namespace weft::silicon {
namespace {

constexpr Field kNegatesSecondSource{63};
constexpr Field kNegatesThirdSource{75};

bool has_immediate(Shape shape) { return shape == Shape::ImmediateB || shape == Shape::ImmediateC; }

bool swaps_sources(Shape shape) {
  return shape == Shape::ImmediateC || shape == Shape::ConstantC || shape == Shape::UniformC;
}

Encoding with_second_source(Encoding form, unsigned source, unsigned architecture) {
  const Shape shape = form.shape();
  if (shape == Shape::ConstantB || shape == Shape::ConstantC) {
    return form.with(field::kConstantOffset,
                     isa::architecture(architecture).parameter_base + kCaseOffset + 4 * source);
  }
  return has_immediate(shape)
             ? form
             : form.with(field::kSecondSource, kSourceRegister + source)
                   .with(field::kNamesUniformRegister, shape == Shape::Registers ? 0 : 1);
}

}  // namespace

FormSet::FormSet(Opcode opcode, std::string_view sources, const std::vector<Shape>& shapes,
                 unsigned architecture, unsigned words) {
  for (const Shape shape : shapes) {
    Encoding form = Encoding(opcode, shape).with(field::kResult, kResultRegister);
    if (sources.starts_with('a')) {
      form = form.with(field::kFirstSource, kSourceRegister);
    }
    if (sources.ends_with('c')) {
      form =
          form.with(field::kThirdSource, kSourceRegister + words * (swaps_sources(shape) ? 1 : 2));
    }
    all_.push_back(with_second_source(form, words * (swaps_sources(shape) ? 2 : 1), architecture));
  }
}

FormSet FormSet::each(Field bits, const std::vector<std::uint32_t>& values) const {
  FormSet product;
  for (const Encoding& form : all_) {
    for (const std::uint32_t value : values) {
      product.all_.push_back(form.with(bits, value));
    }
  }
  return product;
}

FormSet FormSet::in_turn(Field bits, const std::vector<std::uint32_t>& values) const {
  FormSet changed;
  for (const Encoding& form : all_) {
    changed.all_.push_back(form.with(bits, values[changed.all_.size() % values.size()]));
  }
  return changed;
}

FormSet FormSet::at_random(Field bits, const std::vector<std::uint32_t>& values) const {
  std::mt19937 random(bits.first + all_.size());
  FormSet changed = *this;
  for (Encoding& form : changed.all_) {
    form = form.with(bits, values[random() % values.size()]);
  }
  return changed;
}

FormSet FormSet::at_random_unless_immediate(Field bits,
                                            const std::vector<std::uint32_t>& values) const {
  FormSet changed = at_random(bits, values);
  for (std::size_t index = 0; index < all_.size(); ++index) {
    if (has_immediate(all_[index].shape())) {
      changed.all_[index] = all_[index];
    }
  }
  return changed;
}

FormSet FormSet::repeated(unsigned times) const {
  return each(field::kGuard, std::vector<std::uint32_t>(times, kPt));
}

FormSet FormSet::with_random_float_signs() const {
  // Each source has a bit for its magnitude, beside the one that negates it.
  const std::vector<std::uint32_t> signs{0, 0, 1, 2, 3};
  const FormSet first = at_random({field::kNegatesFirstSource.first, 2}, signs);
  const FormSet third = at_random({kNegatesThirdSource.first - 1, 2}, signs);
  FormSet changed = at_random_unless_immediate({kNegatesSecondSource.first - 1, 2}, signs);
  for (std::size_t index = 0; index < all_.size(); ++index) {
    Encoding& form = changed.all_[index];
    const auto take = [&](const FormSet& from, Field bits) {
      form = form.with(bits, from.all_[index][bits]);
    };
    if (form[field::kFirstSource] == kSourceRegister) {
      take(first, {field::kNegatesFirstSource.first, 2});
    }
    const Opcode opcode{form[field::kOpcode]};
    if (opcode == Opcode::Ffma || opcode == Opcode::Dfma ||
        (opcode == Opcode::Dadd && form.shape() == Shape::Registers)) {
      take(third, {kNegatesThirdSource.first - 1, 2});
    }
    if (opcode == Opcode::Dadd && form.shape() == Shape::Registers) {
      take(*this, field::kImmediate);
    }
  }
  return changed;
}

FormSet FormSet::either_sign(char source) const {
  FormSet both = *this;
  for (const Encoding& form : all_) {
    const bool is_second = source == (swaps_sources(form.shape()) ? 'c' : 'b');
    if (source == 'a') {
      both.all_.push_back(form.with(field::kNegatesFirstSource, 1));
    } else if (!is_second || !has_immediate(form.shape())) {
      both.all_.push_back(form.with(is_second ? kNegatesSecondSource : kNegatesThirdSource, 1));
    }
  }
  return both;
}

FormSet FormSet::without_two_negations() const {
  FormSet legal = *this;
  std::erase_if(legal.all_, [](const Encoding& form) {
    return form[field::kNegatesFirstSource] != 0 && !has_immediate(form.shape()) &&
           form[kNegatesSecondSource] != 0;
  });
  return legal;
}

FormSet FormSet::and_uniform() const {
  FormSet both = *this;
  for (const Encoding& form : all_) {
    if (form.shape() == Shape::Registers || has_immediate(form.shape())) {
      both.all_.push_back(form.uniform_twin());
    }
  }
  return both;
}

FormSet FormSet::with_zero_register(Field bits) const {
  FormSet changed;
  for (const Encoding& form : all_) {
    changed.all_.push_back(form.with(bits, form.is_uniform() ? kUrz : kRz));
  }
  return changed;
}

FormSet operator+(FormSet first, const FormSet& second) {
  first.all_.insert(first.all_.end(), second.all_.begin(), second.all_.end());
  return first;
}

FormSet FormSet::with_immediates(std::span<const std::uint32_t> values) const {
  FormSet finished = *this;
  std::size_t turn = 0;
  for (Encoding& form : finished.all_) {
    if (has_immediate(form.shape()) && form[field::kImmediate] == 0) {
      form = form.with(field::kImmediate, values[turn++ % values.size()]);
    }
  }
  return finished;
}

}  // namespace weft::silicon
