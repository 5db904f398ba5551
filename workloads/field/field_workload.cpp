#include "workloads/field/field_workload.h"

#include <fmt/format.h>

#include <cstring>
#include <random>

#include "sim/core/schema.h"

namespace weft::field {
namespace {

constexpr Bytes kElementSize{sizeof(Element)};
constexpr std::array kOperationNames{"add", "sub", "mul"};

Element random_element(std::mt19937_64& random, Field field) {
  Element element{};
  do {
    for (unsigned limb = 0; limb < kLimbs; limb += 2) {
      const std::uint64_t word = random();
      std::memcpy(&element[limb], &word, sizeof(word));
    }
    element.back() >>= 2;  // The primes have 254 bits.
  } while (!is_reduced(element, field));
  return element;
}

}  // namespace

void FieldWorkload::describe(Schema& schema) {
  schema.choice(
      "op", operation_,
      {{"add", Operation::Add}, {"sub", Operation::Subtract}, {"mul", Operation::Multiply}},
      "The operation; mul is Montgomery's, a * b / 2^256");
  schema.choice("field", field_, {{"fr", Field::Fr}, {"fq", Field::Fq}},
                "BN254's scalar field or its base field");
  schema.choice("layout", layout_, {{"aos", Layout::Aos}, {"soa", Layout::Soa}},
                "An element's eight limbs together, or each limb of all elements together");
  schema.number("elements", elements_, {1, 2'000'000'000}, "Split evenly over the GPUs");
  schema.number("block", block_, {1, kMaxThreadsPerBlock}, "Threads in a block");
  schema.number("seed", seed_, {0, ~std::uint64_t{0}}, "For the random elements");
  describe_host_memory(schema, host_memory_);
}

void FieldWorkload::prepare(Runtime& runtime) {
  try {
    make_parts(runtime);
    for (HostBuffer* buffer : {&a_, &b_, &result_}) {
      buffer->allocate(runtime, host_memory_, kElementSize * elements_);
    }
  } catch (const OutOfMemory& shortage) {
    throw SettingError("workload.elements",
                       fmt::format("{}; use fewer elements or more GPUs", shortage.what()));
  }
  make_inputs();
}

void FieldWorkload::run(Runtime& runtime) {
  for (const Part& part : parts_) {
    const Bytes offset = kElementSize * part.share.first;
    const Bytes size = kElementSize * part.share.count;
    const auto count = static_cast<std::uint32_t>(part.share.count);
    runtime.copy(part.stream, part.a, a_.at(offset), size);
    runtime.copy(part.stream, part.b, b_.at(offset), size);
    runtime.launch_with(part.stream, part.kernel, {{divide_up(count, block_)}, {block_}},
                        Arguments{part.a.value(), part.b.value(), part.result.value(), count, count,
                                  modulus_of(field_)});
  }
  // Apart from the launches, since a copy to pageable memory holds up the host.
  for (const Part& part : parts_) {
    runtime.copy(part.stream, result_.at(kElementSize * part.share.first), part.result,
                 kElementSize * part.share.count);
  }
  for (const Part& part : parts_) {
    runtime.synchronize(part.stream);
  }
}

Verdict FieldWorkload::verify() const {
  for (const Part& part : parts_) {
    for (std::uint64_t index = 0; index < part.share.count; ++index) {
      const Element a = get(a_, part.share, index);
      const Element b = get(b_, part.share, index);
      const Element actual = get(result_, part.share, index);
      if (const Element expected = reference_result(operation_, a, b, field_); actual != expected) {
        return {false,
                fmt::format("element {} is {}, but Boost.Multiprecision gives {} for {} and {}",
                            part.share.first + index, to_hex(actual), to_hex(expected), to_hex(a),
                            to_hex(b))};
      }
    }
  }
  return {true, fmt::format("all {} elements match Boost.Multiprecision", elements_)};
}

std::string FieldWorkload::title() const {
  return fmt::format("BN254 {} {}, {} elements, {}, {} threads a block",
                     field_ == Field::Fr ? "Fr" : "Fq", kOperationNames.at(index_of(operation_)),
                     elements_, layout_ == Layout::Aos ? "AoS" : "SoA", block_);
}

void FieldWorkload::make_parts(Runtime& runtime) {
  const std::string kernel = fmt::format("field_{}_{}", kOperationNames.at(index_of(operation_)),
                                         layout_ == Layout::Aos ? "aos" : "soa");
  for (const Share& share : split_evenly(elements_, runtime.gpu_count())) {
    const auto gpu = static_cast<GpuId>(parts_.size());
    const Bytes size = kElementSize * share.count;
    parts_.push_back({share, runtime.create_stream(gpu), runtime.load_kernel(gpu, "field", kernel),
                      runtime.allocate(gpu, size), runtime.allocate(gpu, size),
                      runtime.allocate(gpu, size)});
    // Asked now, so that a block which cannot fit is refused before the run.
    runtime.blocks_per_sm(parts_.back().kernel, {{}, {block_}});
  }
}

void FieldWorkload::make_inputs() {
  const std::vector<Element> edges = edge_values(field_);
  std::mt19937_64 random(seed_);
  for (const Part& part : parts_) {
    for (std::uint64_t index = 0; index < part.share.count; ++index) {
      const std::uint64_t pair = part.share.first + index;
      const bool is_edge = pair < edges.size() * edges.size();
      put(a_, part.share, index,
          is_edge ? edges[pair % edges.size()] : random_element(random, field_));
      put(b_, part.share, index,
          is_edge ? edges[pair / edges.size()] : random_element(random, field_));
    }
  }
}

std::size_t FieldWorkload::offset_of(const Share& share, std::uint64_t index, unsigned limb) const {
  const std::uint64_t word =
      layout_ == Layout::Aos ? index * kLimbs + limb : limb * share.count + index;
  return (share.first * kLimbs + word) * sizeof(std::uint32_t);
}

Element FieldWorkload::get(const HostBuffer& buffer, const Share& share,
                           std::uint64_t index) const {
  Element value{};
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    std::memcpy(&value[limb], &buffer.bytes()[offset_of(share, index, limb)], sizeof(value[limb]));
  }
  return value;
}

void FieldWorkload::put(HostBuffer& buffer, const Share& share, std::uint64_t index,
                        const Element& value) const {
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    std::memcpy(&buffer.bytes()[offset_of(share, index, limb)], &value[limb], sizeof(value[limb]));
  }
}

}  // namespace weft::field
