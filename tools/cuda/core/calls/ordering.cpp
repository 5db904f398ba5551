#include "tools/cuda/core/calls/ordering.h"

namespace weft::cuda {
namespace {

/// The only flag is for a stream that is being captured.
void check_event_flags(unsigned flags) {
  require(flags == 0, flags == 1 ? Status::IllegalState : Status::InvalidValue);
}

}  // namespace

void synchronize_gpu(Context& cuda, GpuId gpu) {
  cuda.streams().synchronize(gpu);
  cuda.flush_printing();
}

void synchronize_stream(Context& cuda, Stream* stream) {
  cuda.streams().synchronize(cuda.streams().resolve(stream));
  cuda.flush_printing();
}

void synchronize_event(Context& cuda, const Event* event) {
  cuda.events().synchronize(event);
  cuda.flush_printing();
}

void query_stream(Context& cuda, Stream* stream) {
  Stream& asked = cuda.streams().resolve(stream);
  cuda.driver().perform(call::Query{cuda.driver().end_of(asked.queue)});
  require(cuda.streams().is_done(asked), Status::NotReady);
}

void query_event(Context& cuda, const Event* event) {
  require(cuda.events().is_reached(event), Status::NotReady);
}

void record_event(Context& cuda, const Event* event, Stream* stream, unsigned flags) {
  check_event_flags(flags);
  cuda.events().record(event, cuda.streams().resolve(stream));
}

void wait_for_event(Context& cuda, Stream* stream, const Event* event, unsigned flags) {
  check_event_flags(flags);
  cuda.events().hold_until(event, cuda.streams().resolve(stream));
}

bool is_capturing(Context& cuda, Stream* stream) {
  cuda.streams().resolve(stream);
  return false;
}

}  // namespace weft::cuda
