// How the instructions that look across a warp's lanes are written.
#include "sim/isa/decode/forms.h"
#include "sim/isa/semantics/atomics.h"

namespace weft::isa {
namespace {

// the lane is within bounds, d, a, lane or distance, bounds
void decode_shuffle(Statement& text, Instruction& out) {
  using enum ShuffleMode;
  out.operation = Operation::Shuffle;
  out.shuffle_mode =
      text.one_of<ShuffleMode>({{"IDX", Index}, {"UP", Up}, {"DOWN", Down}, {"BFLY", Butterfly}});
  out.predicate_results[0] = text.predicate_result();
  out.result = text.result();
  out.sources = {text.source(), text.source(), text.source()};
}

// [ballot], outcome, vote
template <bool ToUniform>
void decode_vote(Statement& text, Instruction& out) {
  using enum Quorum;
  out.operation = Operation::Vote;
  out.quorum = text.one_of<Quorum>({{"ALL", All}, {"ANY", Any}, {"EQ", AllOrNone}});
  out.modifiers.uniform_results = ToUniform;
  if (!text.next_is_predicate()) {
    out.result = ToUniform ? text.uniform_result() : text.result();
  }
  out.predicate_results[0] = ToUniform ? text.uniform_predicate_result() : text.predicate_result();
  out.predicates[0] = text.predicate();
}

// [all are the same], d, a
void decode_match(Statement& text, Instruction& out) {
  out.quorum = text.one_of<Quorum>({{"ALL", Quorum::All}, {"ANY", Quorum::Any}});
  out.operation = Operation::Match;
  out.source_format = text.has("U64") ? Format::U64 : Format::U32;
  if (out.quorum == Quorum::All) {
    out.predicate_results[0] = text.optional_predicate_result();
  }
  out.result = text.result();
  text.number(out, 0);
}

// uniform d, a
void decode_reduce(Statement& text, Instruction& out) {
  using enum AtomicKind;
  out.operation = Operation::Reduce;
  out.atomic_kind =
      text.any_of<AtomicKind>(
              {{"SUM", Add}, {"MIN", Minimum}, {"MAX", Maximum}, {"OR", Or}, {"XOR", Xor}})
          .value_or(And);
  out.modifiers.is_signed = text.has("S32");
  out.result = text.uniform_result();
  out.sources[0] = text.source();
}

// [the lane's own value is another], uniform d, a
void decode_to_uniform(Statement& text, Instruction& out) {
  out.operation = Operation::ToUniform;
  out.predicate_results[0] = text.optional_predicate_result();
  if (text.has("OR")) {
    out.predicates[0] = {out.predicate_results[0]};
  }
  out.result = text.uniform_result();
  out.sources[0] = text.source();
}

// this is the lane, its uniform number, PT
void decode_elect(Statement& text, Instruction& out) {
  out.operation = Operation::Elect;
  out.predicate_results[0] = text.predicate_result();
  out.result = text.uniform_result();
  text.expect("PT");
}

constexpr std::array kCollectiveForms{
    Form{"SHFL", "", Unit::Exchange, decode_shuffle, "`.IDX`, `.UP`, `.DOWN`, `.BFLY`"},
    Form{"VOTE", "", Unit::Alu, decode_vote<false>, "`.ALL`, `.ANY`, `.EQ`"},
    Form{"VOTEU", "", Unit::Alu, decode_vote<true>, "The same"},
    Form{"MATCH", "", Unit::Exchange, decode_match, "`.ALL`, `.ANY`; `.U64`"},
    Form{"REDUX", "", Unit::Exchange, decode_reduce,
         "And, `.OR`, `.XOR`, `.SUM`, `.MIN`, `.MAX`; `.S32`"},
    Form{"R2UR", "", Unit::Alu, decode_to_uniform, "With or without a predicate result; `.OR`"},
    Form{"ELECT", "", Unit::Alu, decode_elect, "Among all active lanes"},
};

}  // namespace

std::span<const Form> collective_forms() { return kCollectiveForms; }

}  // namespace weft::isa
