#include "workloads/r1cs/circom_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/value_text.h"
#include "workloads/field/reference.h"
#include "workloads/r1cs/section_file.h"

namespace weft::r1cs {
namespace {

constexpr std::uint32_t kHeaderSection = 1;
constexpr std::uint32_t kBodySection = 2;
constexpr std::uint32_t kGateUsesSection = 5;
/// Keeps the numbers of rows and terms within 32 bits.
constexpr Bytes kLargestCircomFile = 15_GiB;

/// Both headers start with their field.
void require_fr(ByteReader& header) {
  constexpr std::string_view kAdvice = "compile the circuit with --prime bn128";
  if (const std::uint32_t size = header.word(); size != sizeof(Element)) {
    throw InputError(
        fmt::format("its prime has {} bytes, so it is not that of BN254's Fr; {}", size, kAdvice));
  }
  if (const Element prime = header.element(); prime != modulus_of(field::Field::Fr).value) {
    throw InputError(fmt::format("its prime is {}, not that of BN254's Fr; {}",
                                 field::to_decimal(prime), kAdvice));
  }
}

/// `pragma custom_templates` alone makes the section, with no use in it.
void require_no_custom_gates(const SectionFile& file) {
  if (!file.has(kGateUsesSection)) {
    return;
  }
  if (const std::uint32_t uses = file.section(kGateUsesSection, "custom gates").word(); uses != 0) {
    throw InputError(fmt::format(
        "it applies custom gates ({} time{}), whose rules are not among its constraints, so no "
        "witness can be checked against it; replace its 'template custom' with ordinary templates",
        uses, uses == 1 ? "" : "s"));
  }
}

class ConstraintReader {
 public:
  ConstraintReader(ByteReader body, std::uint32_t wires) : body_(std::move(body)) {
    circuit_.wires = wires;
  }

  Circuit read(std::uint32_t constraints) && {
    body_.require_room(constraints, kRowsPerConstraint * sizeof(std::uint32_t), "constraints");
    while (circuit_.constraints() < constraints) {
      try {
        read_row();
      } catch (const InputError& error) {
        throw InputError(fmt::format("constraint {}: {}", circuit_.constraints(), error.what()));
      }
    }
    body_.require_end();
    return std::move(circuit_);
  }

 private:
  void read_row() {
    const std::uint32_t terms = body_.word();
    body_.require_room(terms, sizeof(std::uint32_t) + sizeof(Element), "terms");
    row_wires_.clear();
    for (std::uint32_t term = 0; term < terms; ++term) {
      const std::uint32_t wire = body_.word();
      if (wire >= circuit_.wires) {
        throw InputError(
            fmt::format("it uses wire {}, but the circuit has {}", wire, circuit_.wires));
      }
      circuit_.terms.push_back({wire, number_of(body_.element())});
      row_wires_.push_back(wire);
    }
    // The format allows a wire once in a row. snarkjs would take its last term, and not their sum.
    std::ranges::sort(row_wires_);
    if (const auto twice = std::ranges::adjacent_find(row_wires_); twice != row_wires_.end()) {
      throw InputError(fmt::format("it has wire {} twice in one linear combination", *twice));
    }
    circuit_.row_starts.push_back(static_cast<std::uint32_t>(circuit_.terms.size()));
  }

  std::uint32_t number_of(const Element& coefficient) {
    const auto [entry, is_new] =
        numbers_.try_emplace(coefficient, static_cast<std::uint32_t>(numbers_.size()));
    if (is_new) {
      if (!is_reduced(coefficient, field::Field::Fr)) {
        throw InputError("a coefficient is not below the prime");
      }
      circuit_.coefficients.push_back(to_montgomery(coefficient, field::Field::Fr));
    }
    return entry->second;
  }

  ByteReader body_;
  Circuit circuit_;
  std::map<Element, std::uint32_t> numbers_;
  std::vector<std::uint32_t> row_wires_;
};

template <class Parse>
auto parse_file(const Path& path, Parse parse) {
  if (const Bytes size = InputFile(path).size(); size > kLargestCircomFile) {
    throw InputError(fmt::format("{} has {}, and the limit is {}", path.string(), brief(size),
                                 brief(kLargestCircomFile)));
  }
  std::vector<std::byte> bytes = read_bytes(path);
  try {
    return parse(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace

Circuit read_circuit(const Path& path) {
  return parse_file(path, [](std::vector<std::byte> bytes) {
    const SectionFile file(std::move(bytes), "r1cs", 1);
    ByteReader header = file.section(kHeaderSection, "header");
    require_fr(header);
    const std::uint32_t wires = header.word();
    // The numbers of outputs, public inputs, private inputs and labels.
    header.take(3 * sizeof(std::uint32_t) + sizeof(std::uint64_t));
    const std::uint32_t constraints = header.word();
    header.require_end();
    require_no_custom_gates(file);
    return ConstraintReader(file.section(kBodySection, "constraints"), wires).read(constraints);
  });
}

std::vector<Element> read_witness(const Path& path) {
  return parse_file(path, [](std::vector<std::byte> bytes) {
    const SectionFile file(std::move(bytes), "wtns", 2);
    ByteReader header = file.section(kHeaderSection, "header");
    require_fr(header);
    const std::uint32_t wires = header.word();
    header.require_end();
    if (wires == 0) {
      throw InputError("it has no values, not even the constant 1");
    }
    ByteReader body = file.section(kBodySection, "values");
    body.require_room(wires, sizeof(Element), "values");
    std::vector<Element> values(wires);
    for (std::uint32_t wire = 0; wire < wires; ++wire) {
      values[wire] = body.element();
      if (!is_reduced(values[wire], field::Field::Fr)) {
        throw InputError(fmt::format("the value of wire {} is not below the prime", wire));
      }
    }
    body.require_end();
    return values;
  });
}

}  // namespace weft::r1cs
