#include "models/queue/copy_engine.h"

#include "sim/core/schema.h"

namespace weft {
namespace {

constexpr SourceId kNewJob{0};
constexpr SourceId kEngineItself{1};

bool is_scratch(const Strided& side) {
  return is_gpu_address(side) && offset_in_window(side.start()) >= kManagedStart + kManagedScratch;
}

}  // namespace

void CopyEngine::Params::describe(Schema& schema) {
  schema.number("engines", engines, {1, 3},
                "With two, each direction to the host has its own; a third serves peers");
  schema.number("latency", latency, {0_ns, 1000_ms}, "Setting up each copy");
  schema.number("burst", burst, {32_B, 4_KiB}, "What moves, and contends for a link, as one piece");
  schema.number("window", window, {32_B, 64_MiB}, "Data under way to or from the host");
  schema.number("peer_window", peer_window, {32_B, 64_MiB}, "Data under way between GPU memories");
}

CopyEngine::CopyEngine(const ModuleName& name, const Params& params, const AddressSpace& memory,
                       Track track, PathFinder& path)
    : Component(name),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, kEngineItself,
                             [this, &payload] { take_response(static_cast<Burst&>(payload)); });
             }),
      params_(params),
      memory_(memory),
      track_(std::move(track)),
      path_(path) {}

void CopyEngine::run(CopyJob job) {
  agenda_.after({}, kNewJob, [this, job = std::move(job)] {
    jobs_.push_back(job);
    if (jobs_.size() == 1) {
      start_next();
    }
  });
}

void CopyEngine::start_next() {
  started_ = now();
  sent_ = written_ = 0_B;
  const Moment set_up =
      path_.steps().until(later_of(jobs_.front().ready, free_), now() + params_.latency,
                          {bound::kLatency, "starting copies"});
  agenda_.at(set_up.time, kEngineItself, [this, set_up] {
    work_ = path_.begin_copy(set_up, memory_.locate(jobs_.front().from),
                             memory_.locate(jobs_.front().to));
    send_bursts();
  });
}

void CopyEngine::send_bursts() {
  const CopyJob& job = jobs_.front();
  const Bytes window =
      memory_.locate(job.to) && memory_.locate(job.from) ? params_.peer_window : params_.window;
  while (sent_ < job.size && sent_ - written_ < window) {
    Burst& burst = bursts_.take();
    burst.offset = sent_;
    CopyOrigin& origin = *burst.get_extension<CopyOrigin>();
    origin.is_upload = !job.fill && !memory_.locate(job.from);
    origin.is_stand_in = is_scratch(job.from) || is_scratch(job.to);
    const Bytes size =
        std::min({params_.burst, job.size - sent_, job.from.run_at(sent_), job.to.run_at(sent_)});
    burst.buffer.resize(size.count());
    sent_ += size;
    if (job.fill) {
      std::ranges::fill(burst.buffer, *job.fill);
      send(burst, tlm::TLM_WRITE_COMMAND, job.to.at(burst.offset));
    } else {
      send(burst, tlm::TLM_READ_COMMAND, job.from.at(burst.offset));
    }
  }
}

void CopyEngine::send(Burst& burst, tlm::tlm_command command, Address address) {
  prepare(burst, command, address, burst.buffer);
  fabric.send(burst, Leg::Request);
}

void CopyEngine::take_response(Burst& burst) {
  const CopyJob& job = jobs_.front();
  require_success(burst, *this);
  if (burst.is_read()) {
    send(burst, tlm::TLM_WRITE_COMMAND, job.to.at(burst.offset));
    return;
  }
  written_ += Bytes{burst.buffer.size()};
  bursts_.give_back(burst);
  if (written_ < job.size) {
    send_bursts();
    return;
  }
  copied_.add(job.size);
  busy_.push_back({started_, now()});
  const std::string source = job.fill ? "memset " : place_name(memory_.locate(job.from)) + " > ";
  track_.add(source + place_name(memory_.locate(job.to)), busy_.back());
  free_ = path_.end(work_, now());
  job.done(free_);
  jobs_.pop_front();
  if (!jobs_.empty()) {
    start_next();
  }
}

}  // namespace weft
