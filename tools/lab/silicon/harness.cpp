#include "tools/lab/silicon/harness.h"

namespace weft::silicon {
namespace {

// The parameters arrive in registers: the result's address, the case's sources, its predicates.
constexpr unsigned kAddressRegister = kDescriptorRegister + 2;
static_assert(kSourceRegister == kAddressRegister + kCaseOffset / 4);
constexpr unsigned kPredicateBitsRegister = kSourceRegister + kSourceWords;
constexpr unsigned kParameterWords = (kCaseOffset + sizeof(Case)) / 4;

/// Puts a predicate result in its place in the CaseResult.
Encoding predicate_to_word(unsigned number, bool uniform) {
  const Encoding choice = Encoding(Opcode::Sel, Shape::ImmediateB)
                              .with(field::kResult, kResultRegister + 2 + number)
                              .with(field::kFirstSource, uniform ? kUrz : kRz)
                              .with(field::kImmediate, 1)
                              .with(field::kFirstPredicate, kNot | number);
  return uniform ? choice.uniform_twin() : choice;
}

}  // namespace

Code harness_around(Encoding form, unsigned architecture) {
  Code code = load_parameters(kParameterWords, architecture);
  for (unsigned number = 0; number < kCasePredicates; ++number) {
    code.push_back(bit_to_predicate(kPredicateBitsRegister, number, false));
    code.push_back(bit_to_predicate(kPredicateBitsRegister, number, true));
  }
  for (const unsigned number : {kResultRegister, kResultRegister + 1}) {
    code.insert(code.end(), {set_uniform(number, kUnwritten), copy_from_uniform(number)});
  }
  const bool uniform = form.is_uniform();
  code.insert(code.end(),
              {form, kNop, predicate_to_word(0, uniform), predicate_to_word(1, uniform)});
  for (unsigned word = 0; uniform && word < 4; ++word) {
    code.push_back(copy_from_uniform(kResultRegister + word));
  }
  code.insert(code.end(), {store_four_words(kAddressRegister, 0, kResultRegister), kExit});
  return code;
}

std::vector<std::byte> run_harness(Runtime& card, StreamId stream, std::string_view module,
                                   CaseKind kind) {
  const KernelId kernel = card.load_kernel(GpuId{0}, module, kBlank);
  std::vector<std::byte> results(kCasesPerForm * sizeof(CaseResult));
  const Address first = card.allocate(GpuId{0}, Bytes{results.size()});
  card.begin_run();
  // A launch for each case, because only parameters reach constant and uniform operands.
  Address next = first;
  for (const Case& operands : cases(kind)) {
    card.launch_with(stream, kernel, {}, next, operands);
    next = next + Bytes{sizeof(CaseResult)};
  }
  card.copy(stream, Address::of(results.data()), first, Bytes{results.size()});
  card.synchronize(stream);
  return results;
}

}  // namespace weft::silicon
