#include "sim/trace/native/recorder.h"

#include "sim/core/overloaded.h"
#include "sim/trace/native/record_kind.h"

namespace weft::trace {
namespace {

void put(Encoder& out, RecordKind kind, std::initializer_list<std::uint64_t> fields = {}) {
  out.number(static_cast<unsigned>(kind));
  for (const std::uint64_t field : fields) {
    out.number(field);
  }
}

void put_managed(Encoder& out, const Allocation& range) {
  out.number((range.start - kManagedMemory).count());
  out.number(range.size.count());
}

void put_tag(Encoder& out, RecordKind kind, const CollectiveTag& tag) {
  put(out, kind, {tag.communicator, tag.rank, tag.number});
}

void put_note(Encoder& out, const CollectiveNote& note) {
  const auto& [kind, algorithm, protocol, size, ranks, calls] = note.collective;
  put_tag(out, RecordKind::NameCollective, note.tag);
  out.number(index_of(kind));
  out.text(algorithm.text());
  out.text(protocol.text());
  out.number(size.count());
  out.number(ranks);
  out.number(calls);
}

RecordKind kind_of(const call::Submit& submit) {
  switch (submit.role) {
    case GraphRole::Piece: return RecordKind::PieceSubmit;
    case GraphRole::Chained: return RecordKind::ChainedSubmit;
    default: return submit.is_implied ? RecordKind::ImpliedSubmit : RecordKind::Submit;
  }
}

unsigned number_of(Location place) { return place ? index_of(*place) : kMaxGpus; }

}  // namespace

void Recorder::on_call(const CallEvent& event) {
  const Overloaded note_command{
      [&](const LaunchCommand& launch) { note(launch, *event.launch->grid); },
      [&](const CopyCommand& copy) { note(copy); },
      [&](const RecordCommand& record) {
        const RecordKind timed =
            record.follows_handover ? RecordKind::RecordAfterHandover : RecordKind::Record;
        put(calls_, record.is_timed ? timed : RecordKind::RecordUntimed);
      },
      [&](const CallbackCommand&) { put(calls_, RecordKind::Callback); },
      [&](const MigrateCommand& move) {
        put(calls_, RecordKind::Migrate, {number_of(move.to), index_of(move.cause)});
        put_managed(calls_, move.range);
      },
      [&](const WaitCommand& wait) {
        put(calls_, RecordKind::Wait, {index_of(wait.until.queue), wait.until.commands});
      }};
  std::visit(
      Overloaded{
          [&](const call::Allocate& allocate) {
            put(calls_, RecordKind::Allocate, {index_of(allocate.gpu), allocate.size.count()});
          },
          [&](const call::CreateQueue& create) {
            put(calls_, RecordKind::CreateQueue, {index_of(create.gpu)});
          },
          [&](const call::Submit& submit) {
            put(calls_, kind_of(submit), {index_of(submit.queue)});
            std::visit(note_command, submit.command);
          },
          [&](const call::Synchronize& wait) {
            put(calls_, RecordKind::Synchronize, {index_of(wait.until.queue), wait.until.commands});
          },
          [&](const call::HostWork& work) {
            put(calls_, RecordKind::HostWork, {static_cast<std::uint64_t>(work.duration.count())});
          },
          [&](const call::Sleep& sleep) {
            put(calls_, RecordKind::Sleep, {static_cast<std::uint64_t>(sleep.duration.count())});
          },
          [&](const call::Free& freed) { put(calls_, RecordKind::Free, {freed.start.value()}); },
          [&](const call::FreeManaged& freed) {
            put(calls_, RecordKind::FreeManaged);
            put_managed(calls_, freed.allocation);
            put_managed(calls_, freed.unshared);
          },
          [&](const call::AllocateManaged& managed) {
            put(calls_, RecordKind::AllocateManaged);
            put_managed(calls_, managed.allocation);
          },
          [&](const call::Advise& advice) {
            put(calls_, RecordKind::Advise, {index_of(advice.kind), number_of(advice.place)});
            put_managed(calls_, advice.range);
          },
          [&](const call::BindMulticast& bound) {
            put(calls_, RecordKind::BindMulticast,
                {(bound.range.start - kMulticastWindow).count(), bound.range.size.count(),
                 index_of(bound.gpu),
                 bound.target ? offset_in_window(*bound.target).count() : kMaxGpuMemory.count()});
          },
          [&](const call::SwitchThread& to) { put(calls_, RecordKind::SwitchThread, {to.thread}); },
          [&](const call::Query& query) {
            query.about ? put(calls_, RecordKind::QueryAbout,
                              {index_of(query.about->queue), query.about->commands})
                        : put(calls_, RecordKind::Query);
          },
          [&](const call::Graph& graph) {
            put(calls_, RecordKind::Graph, {index_of(graph.step), graph.nodes});
          },
          [&](const call::Idle&) { put(calls_, RecordKind::Idle); },
          [&](const call::Mark& mark) {
            put(calls_, RecordKind::Mark,
                {mark.opens ? 1U : 0U, mark.range == RangeId::Profiler ? 0U : 1U});
            calls_.text(event.range);
          },
          [&](const call::NameCollective& named) { put_note(calls_, named.note); },
          // A replay has no bytes to map.
          [&](const call::MapHost&) { put(calls_, RecordKind::Other); },
          [&](const call::UnmapHost&) { put(calls_, RecordKind::Other); },
          [&](const call::MapManaged&) { put(calls_, RecordKind::Other); },
          [&](const call::Other&) { put(calls_, RecordKind::Other); },
          [&](const call::BeginRun&) { put(calls_, RecordKind::BeginRun); }},
      event.call);
}

void Recorder::finish(const std::string& title, const WorkDone& work, const std::string& timing) {
  blocks_.write_waiting();
  Encoder root;
  root.text(title);
  root.number(work.amount);
  root.text(work.unit);
  root.text(blocks_.has_polled() ? timing : "");
  root.text(listing_.kernels.empty() ? "" : isa::to_text(listing_));
  root.number(blocks_.tables().size());
  for (const FrameOffset table : blocks_.tables()) {
    root.number(table);
  }
  root.number(frames_.write(calls_));
  if (checkpoint_) {
    checkpoint_->write(root);
  }
  frames_.finish(root);
}

void Recorder::keep_to(RegionOptions& region) {
  checkpoint_.emplace(region.choice, region.warmth);
  region.keep = [this](std::uint64_t command, const Outside& outside) {
    checkpoint_->keep(command, outside, frames_);
  };
}

void Recorder::note(const LaunchCommand& launch, const isa::Grid& running) {
  const auto [kernel, is_new] =
      kernel_numbers_.try_emplace(running.shared_kernel(), kernel_numbers_.size());
  if (is_new) {
    listing_.kernels.push_back(running.kernel().listing());
  }
  const auto [grid, block, shared, carveout, block_limit, cluster] = running.shape();
  if (cluster) {
    put(calls_, RecordKind::Cluster, {cluster->x, cluster->y, cluster->z});
  }
  if (launch.collective) {
    put_tag(calls_, RecordKind::CollectiveTag, *launch.collective);
  }
  if (launch.starts_early) {
    put(calls_, RecordKind::StartsEarly);
  }
  if (carveout != 0_B || block_limit) {
    put(calls_, RecordKind::Residency, {carveout.count(), block_limit.value_or(0)});
  }
  if (launch.priority != 0) {
    put(calls_, RecordKind::Priority, {static_cast<std::uint32_t>(launch.priority)});
  }
  put(calls_, RecordKind::Launch,
      {kernel->second, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared.count()});
  blocks_.add_launch();
}

void Recorder::note(const CopyCommand& copy) {
  if (copy.to.has_gaps() || copy.from.has_gaps()) {
    const Bytes width = std::min(copy.to.width(), copy.from.width());
    const auto pitch = [&](const Strided& side) { return side.has_gaps() ? side.pitch() : width; };
    put(calls_, RecordKind::Rows,
        {width.count(), pitch(copy.to).count(), pitch(copy.from).count()});
  }
  if (copy.to.is_tiled() || copy.from.is_tiled()) {
    put(calls_, RecordKind::Tiles,
        {(copy.to.is_tiled() ? 1U : 0U) | (copy.from.is_tiled() ? 2U : 0U)});
  }
  if (copy.fill) {
    put(calls_, RecordKind::Fill);
  }
  if (copy.through_host) {
    put(calls_, RecordKind::ThroughHost);
  }
  // Host pointers differ from run to run and change no timing, so they are all stored as zero.
  const auto stored = [](const Strided& side) {
    return is_gpu_address(side) ? side.start().value() : 0;
  };
  put(calls_, RecordKind::Copy,
      {stored(copy.to), stored(copy.from), copy.size.count(), copy.pageable ? 1U : 0U});
}

}  // namespace weft::trace
