#include "sim/trace/native/recorder.h"

#include "sim/core/overloaded.h"
#include "sim/trace/native/record_kind.h"
#include "sim/trace/native/step_codec.h"

namespace weft::trace {
namespace {

/// A warp's stream is written out in pieces of this size, which bounds memory on both sides.
constexpr std::size_t kSegmentBytes = (32_KiB).count();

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

class Recorder::Block final : public isa::BlockObserver {
 public:
  Block(Recorder& recorder, const LaunchInfo& launch, std::uint64_t index)
      : recorder_(recorder),
        launch_(launch.number),
        index_(index),
        warps_(launch.grid->shape().warps_per_block(),
               {StepCodec{launch.grid->kernel().instructions()}}) {}

  [[nodiscard]] bool wants_steps() const override { return true; }

  void on_step(unsigned index, const isa::Instruction& instruction, const isa::Step& step,
               const isa::MemoryAccess& access) override {
    Warp& warp = warps_[index];
    if (step.lanes != 0 && instruction.access_bytes != 0) {
      note_polling(warp, instruction, access);
    }
    warp.codec.encode(step, access, warp.tail);
    if (warp.tail.bytes().size() >= kSegmentBytes) {
      warp.segments.push_back(recorder_.frames_.write(warp.tail));
      warp.tail.clear();
    }
    if (step.outcome == isa::Outcome::Exited && ++exited_ == warps_.size()) {
      write();
    }
  }

 private:
  struct Warp {
    StepCodec codec;
    std::vector<FrameOffset> segments{};
    Encoder tail{};
    std::pair<const isa::Instruction*, std::uint64_t> last_strong_read{};
  };

  // A read of system scope counts even if it comes only once: that may have been luck.
  void note_polling(Warp& warp, const isa::Instruction& instruction,
                    const isa::MemoryAccess& access) {
    if (instruction.operation == isa::Operation::Atomic &&
        access.atomic.kind == isa::AtomicKind::Wait) {
      throw InputError(
          "--record-trace: the wait unit compares data, and a trace has none; "
          "record sync spinlock instead");
    }
    // What another block does to a barrier is waited for in a loop.
    recorder_.polled_ |= access.peers != 0 && !instruction.modifiers.generic;
    if (instruction.operation != isa::Operation::Store && instruction.scope != isa::Scope::Sm &&
        instruction.result != isa::kDiscardRow) {
      const std::pair read{&instruction, access.addresses[isa::lowest_lane(access.lanes)]};
      recorder_.polled_ |= instruction.scope == isa::Scope::System ||
                           std::exchange(warp.last_strong_read, read) == read;
    }
  }

  void write() {
    Encoder block;
    for (const Warp& warp : warps_) {
      block.number(warp.segments.size());
      for (const FrameOffset segment : warp.segments) {
        block.number(segment);
      }
      block.text(warp.tail.bytes());
    }
    recorder_.note_block(launch_, index_, recorder_.frames_.write(block));
  }

  Recorder& recorder_;
  std::uint64_t launch_;
  std::uint64_t index_;
  std::vector<Warp> warps_;
  std::size_t exited_ = 0;
};

std::unique_ptr<isa::BlockObserver> Recorder::on_block(const LaunchInfo& launch,
                                                       std::uint64_t block) {
  open_[launch.number].blocks.resize(launch.grid->shape().grid.volume());
  return std::make_unique<Block>(*this, launch, block);
}

void Recorder::note_block(std::uint64_t launch, std::uint64_t block, FrameOffset offset) {
  OpenLaunch& open = open_.at(launch);
  open.blocks[block] = offset;
  if (++open.written < open.blocks.size()) {
    return;
  }
  Encoder table;
  FrameOffset previous = 0;
  for (const FrameOffset next : open.blocks) {
    table.difference(next, std::exchange(previous, next));
  }
  block_tables_[launch] = frames_.write(table);
  open_.erase(launch);
}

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
  Encoder root;
  root.text(title);
  root.number(work.amount);
  root.text(work.unit);
  root.text(polled_ ? timing : "");
  root.text(listing_.kernels.empty() ? "" : isa::to_text(listing_));
  root.number(block_tables_.size());
  for (const FrameOffset table : block_tables_) {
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
  block_tables_.emplace_back();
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
