#include "models/queue/copy_router.h"

#include <numeric>

#include "sim/core/schema.h"

namespace weft {

void CopyRouter::Params::describe(Schema& schema) {
  schema.number("piece", piece, {4_KiB, 256_MiB}, "Size of one staging buffer");
  schema.number("buffers", buffers, {1, 16}, "Staging buffers of one copy");
  schema.number("handover", handover, {0_ns, 1000_ms},
                "For one GPU to learn that the other has filled or emptied a buffer");
}

CopyRouter::CopyRouter(Agenda& agenda, const Params& params, const SystemInfo& system,
                       std::vector<unsigned> engine_counts)
    : agenda_(agenda), params_(params), system_(system), engine_counts_(std::move(engine_counts)) {}

void CopyRouter::start(const CopyCommand& copy, SourceId source, Agenda::Action done) {
  const auto from = owner_of(copy.from);
  const auto to = owner_of(copy.to);
  CopyRunner* out = from ? engine(*from, Direction::ToHost) : pageable_up[0];
  CopyRunner* in = to ? engine(*to, Direction::FromHost) : pageable_down[0];
  const bool between_gpus = from && to;
  if (copy.pageable || copy.through_host ||
      (between_gpus && system_.peer_access(*from, *to) == PeerAccess::None)) {
    start_staged(
        {copy, out, in, between_gpus ? params_.handover : Time{}, source, std::move(done)});
    return;
  }
  CopyRunner* runner = from ? out : in;
  if (between_gpus) {
    runner = engine(*from, Direction::BetweenGpus);
  }
  runner->run({copy.to, copy.from, copy.size, then({}, source, std::move(done)), copy.fill});
}

CopyRunner* CopyRouter::engine(GpuId gpu, Direction direction) {
  const auto own = engine_counts_.begin() + index_of(gpu);
  const unsigned first = std::accumulate(engine_counts_.begin(), own, 0U);
  return engines[static_cast<int>(first + std::min(index_of(direction), *own - 1))];
}

void CopyRouter::start_staged(Staged staged) {
  const auto copy = staged_.insert(staged_.end(), std::move(staged));
  const Bytes staging = std::min(copy->copy.size, params_.piece * params_.buffers);
  copy->buffers.resize(staging.count());
  for (Bytes offset; offset < staging; offset += params_.piece) {
    start_piece(copy, Address::of(copy->buffers.data()) + offset);
  }
}

void CopyRouter::start_piece(StagedCopy staged, Address buffer) {
  const Bytes offset = staged->started;
  const Bytes size = std::min(params_.piece, staged->copy.size - offset);
  staged->started += size;
  const auto second_leg = [=, this] {
    staged->second_leg->run(
        {staged->copy.to + offset, buffer, size,
         then({}, staged->source, [=, this] { finish_piece(staged, buffer, size); })});
  };
  // A buffer that is used again has first to be handed back.
  const Time delay = offset.count() < staged->buffers.size() ? Time{} : staged->handover;
  agenda_.after(delay, staged->source, [=, this] {
    staged->first_leg->run({buffer, staged->copy.from + offset, size,
                            then(staged->handover, staged->source, second_leg)});
  });
}

void CopyRouter::finish_piece(StagedCopy staged, Address buffer, Bytes size) {
  staged->arrived += size;
  if (staged->started < staged->copy.size) {
    start_piece(staged, buffer);
  } else if (staged->arrived == staged->copy.size) {
    const Agenda::Action done = std::move(staged->done);
    staged_.erase(staged);
    done();
  }
}

Completion CopyRouter::then(Time delay, SourceId source, Agenda::Action action) {
  return [this, delay, source, action = std::move(action)](Time when) {
    agenda_.at(when + delay, source, action);
  };
}

}  // namespace weft
