#include "workloads/field/cpu_program.h"

#include "workloads/field/native_field.h"

namespace weft::field {

void compute_on_cpu(const FieldSettings& settings, const HostArrays& host) {
  const NativeField field(settings.field);
  const auto a = host[0].buffer.items<const Element>();
  const auto b = host[1].buffer.items<const Element>();
  const auto result = host.back().buffer.items<Element>();
  const auto for_all = [&, steps = settings.chain](auto step) {
    for (std::size_t i = 0; i < result.size(); ++i) {
      Element x = a[i];
      for (unsigned taken = 0; taken < steps; ++taken) {
        x = step(x, i);
      }
      result[i] = x;
    }
  };
  if (settings.step.adds_c) {
    const auto c = host[2].buffer.items<const Element>();
    for_all(
        [&](const Element& x, std::size_t i) { return field.add(field.multiply(x, b[i]), c[i]); });
  } else if (settings.step.operation == Operation::Multiply) {
    for_all([&](const Element& x, std::size_t i) { return field.multiply(x, b[i]); });
  } else if (settings.step.operation == Operation::Add) {
    for_all([&](const Element& x, std::size_t i) { return field.add(x, b[i]); });
  } else {
    for_all([&](const Element& x, std::size_t i) { return field.subtract(x, b[i]); });
  }
}

}  // namespace weft::field
