#include "models/queue/copy_engine.h"

#include "sim/core/schema.h"

namespace weft {
namespace {

constexpr SourceId kNewJob{0};

}  // namespace

void CopyEngine::Params::describe(Schema& schema) {
  schema.number("engines", engines, {1, 3},
                "With two, each direction to the host has its own; a third serves peers");
  schema.number("latency", latency, {0_ns, 1000_ms}, "Setting up each copy");
  schema.number("burst", burst, {32_B, 4_KiB}, "What moves, and contends for a link, as one piece");
  schema.number("window", window, {32_B, 64_MiB}, "Data under way to or from the host");
  schema.number("peer_window", peer_window, {32_B, 64_MiB}, "Data under way between GPU memories");
  schema.number("array_bandwidth", array_bandwidth, {1_MBps, 1'000'000_GBps},
                "The most that it moves to or from a CUDA array");
}

CopyEngine::CopyEngine(const ModuleName& name, const Params& params, const AddressSpace& memory,
                       Track track, PathFinder& path)
    : Component(name),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, kItself,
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
  skip_gap();
  const Moment set_up =
      path_.steps().until(later_of(jobs_.front().ready, free_), now() + params_.latency,
                          {bound::kLatency, "starting copies"});
  agenda_.at(set_up.time, kItself, [this, set_up] {
    CopyJob& job = jobs_.front();
    work_ = path_.begin_copy(set_up, allocated_on(job.from), allocated_on(job.to));
    if (fill_site != nullptr && !memory_.is_paged(job.to.start()) &&
        LongFill::suits(*fill_site, job, params_.peer_window)) {
      long_fill_.emplace(*fill_site, job, params_.peer_window);
    }
    send_bursts();
  });
}

void CopyEngine::send_bursts() {
  const CopyJob& job = jobs_.front();
  const Bytes window =
      allocated_on(job.to) && allocated_on(job.from) ? params_.peer_window : params_.window;
  if (job.to.is_tiled() || job.from.is_tiled()) {
    return send_bands(window);
  }
  while (sent_ < job.size && under_way_ < window) {
    Burst& burst = bursts_.take();
    burst.offset = sent_;
    burst.buffer.resize(next_size().count());
    sent_ += Bytes{burst.buffer.size()};
    under_way_ += Bytes{burst.buffer.size()};
    skip_gap();
    burst.source = allocated_on(job.from);
    CopyOrigin& origin = *burst.get_extension<CopyOrigin>();
    origin.is_with_host = false;
    origin.is_fill = job.fill.has_value();
    origin.moves_page = job.pieces.has_value();
    if (job.fill) {
      job.fill->write(job.to.at(burst.offset), burst.buffer);
      send(burst, tlm::TLM_WRITE_COMMAND, job.to.at(burst.offset));
    } else {
      send(burst, tlm::TLM_READ_COMMAND, job.from.at(burst.offset));
    }
  }
}

Bytes CopyEngine::next_size() const {
  const CopyJob& job = jobs_.front();
  Bytes size = job.size - sent_;
  for (const Strided* side : {&job.from, &job.to}) {
    size = std::min({size, side->run_at(sent_), room_at(side->at(sent_))});
  }
  return size;
}

Bytes CopyEngine::room_at(Address start) const {
  return memory_.is_paged(start)
             ? std::min(params_.burst, round_down(start, kHostPage) + kHostPage - start)
             : params_.burst;
}

void CopyEngine::skip_gap() {
  const CopyJob& job = jobs_.front();
  while (job.pieces && sent_ < job.size && !(*job.pieces)[sent_.count() / kHostPage.count()]) {
    sent_ += kHostPage;
  }
}

void CopyEngine::send(Burst& burst, tlm::tlm_command command, Address address) {
  const bool moves_page = jobs_.front().pieces.has_value();
  const auto frame_of = [&](Address any) { return moves_page ? any : memory_.present_frame(any); };
  const Address frame = frame_of(address);
  if (command == tlm::TLM_READ_COMMAND) {
    burst.source = allocated_on(frame);
    burst.get_extension<CopyOrigin>()->is_with_host =
        !burst.source || !allocated_on(frame_of(jobs_.front().to.at(burst.offset)));
  } else {
    traffic_.add(burst.source, allocated_on(frame),
                 moves_page ? &TrafficRecord::of_pages : &TrafficRecord::of_copies,
                 Bytes{burst.buffer.size()});
  }
  on_address(frame);
  prepare(burst, command, frame, burst.buffer);
  fabric.send(burst, Leg::Request);
}

void CopyEngine::take_response(Burst& burst) {
  const CopyJob& job = jobs_.front();
  require_success(burst, *this);
  if (burst.band != nullptr) {
    return take_part_of_band(burst);
  }
  if (burst.is_read()) {
    send(burst, tlm::TLM_WRITE_COMMAND, job.to.at(burst.offset));
    return;
  }
  written_ += Bytes{burst.buffer.size()};
  under_way_ -= Bytes{burst.buffer.size()};
  bursts_.give_back(burst);
  if (long_fill_) {
    long_fill_->note_written(written_, now());
  }
  if (sent_ < job.size || under_way_ != 0_B) {
    send_bursts();
  } else {
    long_fill_ ? pass_long_fill() : finish_job();
  }
}

void CopyEngine::pass_long_fill() {
  if (const auto slice = long_fill_->take_slice()) {
    const Location place = allocated_on(slice->start);
    written_ += slice->size;
    traffic_.add(place, place, &TrafficRecord::of_copies, slice->size);
    agenda_.after(slice->duration, kItself, [this] { pass_long_fill(); });
    return;
  }
  long_fill_->finish(jobs_.front());
  long_fill_.reset();
  sent_ = 0_B;
  jobs_.front().size != 0_B ? send_bursts() : finish_job();
}

void CopyEngine::finish_job() {
  const CopyJob& job = jobs_.front();
  copied_.add(written_);
  busy_.push_back({started_, now()});
  const std::string source = job.fill ? "memset " : place_name(allocated_on(job.from)) + " > ";
  track_.add((job.pieces ? "pages " : "") + source + place_name(allocated_on(job.to)),
             busy_.back());
  free_ = path_.end(work_, now());
  job.done(free_);
  jobs_.pop_front();
  if (!jobs_.empty()) {
    start_next();
  }
}

}  // namespace weft
