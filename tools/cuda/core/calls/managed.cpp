#include "tools/cuda/core/calls/managed.h"

namespace weft::cuda {
namespace {

void require_managed(Context& cuda, const Allocation& range) {
  const auto known = cuda.driver().memory().find(range.start);
  require(known && known->kind == MemoryKind::Managed && range.size != 0_B &&
          known->allocation.holds(range.start, range.size));
}

}  // namespace

void prefetch(Context& cuda, Stream* stream, const Allocation& range, Location to, unsigned flags) {
  require(flags == 0 && to.kind >= Location::Kind::Device &&
          to.kind <= Location::Kind::CurrentHostNode);
  require_managed(cuda, range);
  const auto gpu =
      to.kind == Location::Kind::Device ? std::optional{cuda.gpu(to.ordinal)} : std::nullopt;
  cuda.driver().prefetch(cuda.streams().enter(cuda.streams().resolve(stream)), range.start,
                         range.size, gpu);
}

void advise(Context& cuda, const Allocation& range, unsigned advice) {
  constexpr unsigned kKindsOfAdvice = 6;
  require(advice >= 1 && advice <= kKindsOfAdvice);
  require_managed(cuda, range);
  cuda.reporter().note_hint("cudaMemAdvise");
}

void attach(Context& cuda, Stream* stream, const Allocation& range, unsigned flags) {
  enum Attachment : unsigned { Global = 1, Host = 2, Single = 4 };
  const bool is_legacy = cuda.streams().is_legacy(cuda.streams().resolve(stream));
  require(flags == Global || flags == Host || (flags == Single && !is_legacy));
  require_managed(cuda, {range.start, 1_B});
  // Only a whole allocation can be attached. Managed variables share one with their module.
  const Allocations::Record record = cuda.allocations().find(range.start).value();
  const Allocation whole = record.memory.allocation;
  require(record.is_variable ||
          (whole.start == range.start && (range.size == 0_B || range.size == whole.size)));
  cuda.reporter().note_hint("cudaStreamAttachMemAsync");
}

}  // namespace weft::cuda
