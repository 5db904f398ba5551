#include "workloads/r1cs/gpu_evaluation.h"

#include "workloads/field/reference.h"

namespace weft::r1cs {

GpuEvaluation::GpuEvaluation(Runtime& runtime, const Circuit& circuit) : runtime_(runtime) {
  for (const Share& share : split_evenly(circuit.constraints(), runtime.gpu_count())) {
    parts_.push_back(make_part(static_cast<GpuId>(parts_.size()), circuit, share));
  }
}

GpuEvaluation::Part GpuEvaluation::make_part(GpuId gpu, const Circuit& circuit,
                                             const Share& constraints) {
  const StreamId stream = runtime_.create_stream(gpu);
  const auto upload = [&](auto items) {
    const Bytes size{items.size_bytes()};
    const Address address = runtime_.allocate(gpu, size);
    if (size != 0_B) {
      runtime_.copy(stream, address, Address::of(items.data()), size);
    }
    return address.value();
  };
  const auto room_for = [&](std::uint64_t elements) {
    return runtime_.allocate(gpu, Bytes{sizeof(Element)} * elements).value();
  };
  const auto rows = static_cast<std::uint32_t>(constraints.count * kRowsPerConstraint);
  const auto starts =
      std::span{circuit.row_starts}.subspan(constraints.first * kRowsPerConstraint, rows + 1);
  const EvaluateArguments arguments{.row_starts = upload(starts),
                                    .terms = upload(std::span{circuit.terms}.subspan(
                                        starts.front(), starts.back() - starts.front())),
                                    .coefficients = upload(std::span{circuit.coefficients}),
                                    .witness = room_for(circuit.wires),
                                    .products = room_for(rows),
                                    .rows = rows,
                                    .first_term = starts.front(),
                                    .modulus = modulus_of(field::Field::Fr)};
  runtime_.synchronize(stream);
  return {constraints,
          stream,
          runtime_.load_kernel(gpu, "r1cs", "r1cs_evaluate"),
          runtime_.load_kernel(gpu, "r1cs", "r1cs_check"),
          arguments,
          runtime_.allocate(gpu, Bytes{constraints.count})};
}

void GpuEvaluation::run(std::span<const Element> witness, const Evaluation& into) const {
  const auto threads = [](std::uint32_t count) {
    return isa::LaunchShape{{divide_up(count, kThreads)}, {kThreads}};
  };
  for (const Part& part : parts_) {
    const EvaluateArguments& arguments = part.arguments;
    const auto count = static_cast<std::uint32_t>(part.constraints.count);
    runtime_.copy(part.stream, Address{arguments.witness}, Address::of(witness.data()),
                  Bytes{witness.size_bytes()});
    runtime_.launch_with(part.stream, part.evaluate, threads(arguments.rows), arguments);
    runtime_.launch_with(
        part.stream, part.check, threads(count),
        CheckArguments{arguments.products, part.holds.value(), count, arguments.modulus});
  }
  // Apart from the launches, since a copy to pageable memory holds up the host.
  for (const Part& part : parts_) {
    const auto [first, count] = part.constraints;
    runtime_.copy(part.stream, Address::of(&into.products[first * kRowsPerConstraint]),
                  Address{part.arguments.products}, Bytes{sizeof(Element)} * part.arguments.rows);
    runtime_.copy(part.stream, Address::of(&into.holds[first]), part.holds, Bytes{count});
  }
  for (const Part& part : parts_) {
    runtime_.synchronize(part.stream);
  }
}

}  // namespace weft::r1cs
