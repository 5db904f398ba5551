#include "sim/trace/native/trace_file.h"

#include <fmt/format.h>

#include "sim/memory/allocation_map.h"
#include "sim/trace/native/record_kind.h"
#include "sim/trace/native/replayed_grid.h"
#include "sim/trace/replayed_program.h"

namespace weft::trace {

/// Decodes the host's calls, and checks each as the driver did, but against another machine.
class TraceFile::CallReader {
 public:
  CallReader(const TraceFile& trace, const Machine& machine, ReplayedProgram& program,
             const OnLaunch& on_launch)
      : trace_(trace),
        machine_(machine),
        program_(program),
        on_launch_(on_launch),
        in_(trace.frames_.read(trace.calls_)) {}

  [[nodiscard]] bool at_end() const { return in_.at_end(); }
  /// The GPUs that the calls so far have used.
  [[nodiscard]] unsigned gpus() const { return static_cast<unsigned>(memories_.size()); }

  Call next() {
    switch (static_cast<RecordKind>(in_.word())) {
      case RecordKind::Allocate: return allocate();
      case RecordKind::CreateQueue:
        queues_.push_back({gpu()});
        return call::CreateQueue{queues_.back().gpu};
      case RecordKind::Free: return free_memory();
      case RecordKind::AllocateManaged: return call::AllocateManaged{managed()};
      case RecordKind::FreeManaged: return call::FreeManaged{managed(), managed()};
      case RecordKind::FreePages: {
        const Allocation range = pages();
        return call::FreeManaged{range, range};
      }
      case RecordKind::BindMulticast: return multicast();
      case RecordKind::Advise: return advice();
      case RecordKind::Submit: return submit(false);
      case RecordKind::ImpliedSubmit: return submit(true);
      case RecordKind::PieceSubmit: return submit(true, GraphRole::Piece);
      case RecordKind::ChainedSubmit: return submit(true, GraphRole::Chained);
      case RecordKind::Graph: return graph();
      case RecordKind::Query: return call::Query{};
      case RecordKind::QueryAbout: return call::Query{position()};
      case RecordKind::Idle: return call::Idle{};
      case RecordKind::SwitchThread: return call::SwitchThread{in_.word()};
      case RecordKind::Synchronize: return call::Synchronize{position()};
      case RecordKind::HostWork: return call::HostWork{host_time()};
      case RecordKind::Sleep: return call::Sleep{host_time()};
      case RecordKind::Other: return call::Other{};
      case RecordKind::BeginRun: return call::BeginRun{};
      case RecordKind::Mark: return mark();
      case RecordKind::NameCollective: return call::NameCollective{{tag(), collective()}};
      default: throw Damaged("a call is of an unknown kind");
    }
  }

 private:
  struct Queue {
    GpuId gpu;
    std::uint64_t submitted = 0;
  };

  /// GPUs that the machine lacks count as its first, so that the whole trace can be surveyed.
  [[nodiscard]] const DeviceInfo& device(GpuId gpu) const {
    return machine_.info().device(index_of(gpu) < machine_.info().gpu_count() ? gpu : GpuId{0});
  }

  GpuId gpu() { return use_gpu(in_.below(kMaxGpus)); }

  GpuId use_gpu(std::uint64_t number) {
    const auto id = static_cast<GpuId>(number);
    while (gpus() <= index_of(id)) {
      memories_.emplace_back(GpuId{gpus()}, device(GpuId{gpus()}).memory);
    }
    return id;
  }

  StreamId queue() { return static_cast<StreamId>(in_.below(queues_.size())); }

  QueuePosition position() {
    const StreamId id = queue();
    return {id, in_.below(queues_[index_of(id)].submitted + 1)};
  }

  Call allocate() {
    const call::Allocate call{gpu(), Bytes{in_.number()}};
    AllocationMap& memory = memories_[index_of(call.gpu)];
    if (!memory.allocate(call.size)) {
      const OutOfMemory shortage(call.gpu, call.size, memory.capacity() - memory.used(),
                                 memory.capacity());
      throw SettingError("system.gpu.dram.size", fmt::format("{}; raise it", shortage.what()));
    }
    return call;
  }

  Call free_memory() {
    const Address start{in_.number()};
    const auto owner = allocated_on(start);
    if (!owner || index_of(*owner) >= gpus() || !memories_[index_of(*owner)].free(start)) {
      throw Damaged("what is freed is no allocation");
    }
    return call::Free{start};
  }

  Call mark() {
    const bool opens = in_.below(2) != 0;
    const bool has_name = in_.below(2) != 0;
    const std::string name = in_.text();
    return call::Mark{has_name ? program_.ranges().id_of(name) : RangeId::Profiler, opens};
  }

  CollectiveTag tag() { return {in_.number(), in_.word(), in_.word()}; }

  Collective collective() {
    const Collective read{
        static_cast<CollectiveKind>(in_.below(index_of(CollectiveKind::Receive) + 1)),
        ShortName{in_.view()},
        ShortName{in_.view()},
        Bytes{in_.number()},
        in_.word(),
        in_.word()};
    if (read.ranks == 0) {
      throw Damaged("a collective has no ranks");
    }
    return read;
  }

  Location place() {
    const std::uint64_t number = in_.below(kMaxGpus + 1);
    return number == kMaxGpus ? Location{} : use_gpu(number);
  }

  Allocation managed() {
    const Bytes offset{in_.below(kManagedSize.count() + 1)};
    return {kManagedMemory + offset, Bytes{in_.below((kManagedSize - offset).count() + 1)}};
  }

  Allocation pages() {
    constexpr std::uint64_t kPages = kManagedSize.count() / kGpuPage.count();
    const std::uint64_t first = in_.below(kPages);
    const std::uint64_t end = std::max(first, in_.below(kPages));
    return {kManagedMemory + kGpuPage * first, kGpuPage * (end - first)};
  }

  Call multicast() {
    const Bytes offset{in_.below(kGpuWindowSize.count())};
    const Allocation range{kMulticastWindow + offset,
                           Bytes{in_.below((kGpuWindowSize - offset).count() + 1)}};
    const GpuId member = gpu();
    const Bytes target{in_.below(kMaxGpuMemory.count() + 1)};
    if (target == kMaxGpuMemory) {
      return call::BindMulticast{range, member, std::nullopt};
    }
    if (!memories_[index_of(member)].holds(window_of(member) + target, range.size)) {
      throw Damaged("what is bound for multicast is no allocation");
    }
    return call::BindMulticast{range, member, window_of(member) + target};
  }

  Call advice() {
    const std::uint64_t kind = in_.below(index_of(AdviceKind::UnsetAccessedBy) + 1);
    const Location where = place();
    return call::Advise{managed(), static_cast<AdviceKind>(kind), where};
  }

  Time host_time() {
    const std::uint64_t picoseconds = in_.number();
    if (picoseconds > static_cast<std::uint64_t>(kLongestHostWork.count())) {
      throw Damaged("the host works for longer than a run can last");
    }
    return Time{static_cast<std::int64_t>(picoseconds)};
  }

  Call graph() {
    using Step = call::Graph::Step;
    return call::Graph{static_cast<Step>(in_.below(index_of(Step::Launch) + 1)), in_.word()};
  }

  Call submit(bool is_implied, GraphRole role = GraphRole::None) {
    const StreamId id = queue();
    call::Submit call{id, command(queues_[index_of(id)].gpu), is_implied, role};
    ++queues_[index_of(id)].submitted;
    return call;
  }

  Command command(GpuId gpu) {
    CopyCommand extras;
    LaunchCommand wishes;
    isa::LaunchShape shape;
    while (true) {
      switch (static_cast<RecordKind>(in_.word())) {
        case RecordKind::Priority: wishes.priority = static_cast<int>(in_.word()); break;
        case RecordKind::StartsEarly: wishes.starts_early = true; break;
        case RecordKind::CollectiveTag: wishes.collective = tag(); break;
        case RecordKind::Cluster:
          shape.cluster = isa::Dim3{in_.word(), in_.word(), in_.word()};
          break;
        case RecordKind::Residency: read_residency(shape); break;
        case RecordKind::Rows: read_rows(extras); break;
        case RecordKind::Tiles: read_tiles(extras); break;
        case RecordKind::Fill: extras.fill = std::byte{}; break;
        case RecordKind::ThroughHost: extras.through_host = true; break;
        case RecordKind::Copy: return copy(gpu, extras);
        case RecordKind::Launch: return launch(gpu, wishes, shape);
        case RecordKind::Record: return RecordCommand{};
        case RecordKind::RecordAfterHandover: return RecordCommand{true};
        case RecordKind::RecordUntimed: return RecordCommand{false, false};
        case RecordKind::Wait: return WaitCommand{position()};
        case RecordKind::Migrate: return migration();
        case RecordKind::MigratePages: return MigrateCommand{pages(), place(), cause()};
        case RecordKind::Callback: return CallbackCommand{};
        default: throw Damaged("a command is of an unknown kind");
      }
    }
  }

  void read_rows(CopyCommand& copy) {
    const Bytes width{in_.below(kMaxGpuMemory.count())};
    for (Strided* side : {&copy.to, &copy.from}) {
      const Bytes pitch{in_.below(kMaxGpuMemory.count())};
      if (width == 0_B || pitch < width) {
        throw Damaged("a copy's rows overlap");
      }
      *side = {{}, width, pitch};
    }
  }

  void read_tiles(CopyCommand& copy) {
    std::uint64_t sides = in_.below(4);
    for (Strided* side : {&copy.to, &copy.from}) {
      if (std::exchange(sides, sides / 2) % 2 != 0) {
        if (side->pitch() == 0_B || side->pitch().count() % tiles::kWidth != 0) {
          throw Damaged("a copy's tiles have no rows");
        }
        *side = Strided::in_tiles({}, std::min(side->width(), side->pitch()), side->pitch());
      }
    }
  }

  Command copy(GpuId gpu, CopyCommand copy) {
    copy.to = copy.to.moved_to(Address{in_.number()});
    copy.from = copy.from.moved_to(Address{in_.number()});
    copy.size = Bytes{in_.below(kMaxGpuMemory.count() + 1)};
    copy.pageable = in_.below(2) != 0;
    const unsigned host_sides =
        (is_gpu_address(copy.to) ? 0U : 1U) + (is_gpu_address(copy.from) ? 0U : 1U);
    const bool fills_host =
        copy.fill && !is_gpu_address(copy.to) && allocated_on(copy.from.start()) == gpu;
    const bool fits_kind =
        copy.fill || copy.through_host
            ? (host_sides == 0 || (fills_host && !copy.through_host)) && !copy.pageable
            : host_sides == 1 || (host_sides == 0 && !copy.pageable);
    if (copy.size == 0_B || !fits_kind || !is_valid(copy.to, copy.size) ||
        (!fills_host && !is_valid(copy.from, copy.size))) {
      throw Damaged("a copy lies outside the allocations");
    }
    return copy;
  }

  [[nodiscard]] bool is_valid(const Strided& side, Bytes size) const {
    const auto owner = allocated_on(side.start());
    if (!owner || index_of(*owner) >= gpus()) {
      return side.start() == Address{} && !side.is_tiled();
    }
    const Allocation managed{window_of(*owner) + kManagedStart, kManagedSize};
    const bool overflows = side.has_gaps() && size / side.width() > kGpuWindowSize / side.pitch();
    const bool has_part_of_row = side.is_tiled() && size.count() % side.width().count() != 0;
    return !overflows && !has_part_of_row &&
           (managed.holds(side.start(), side.reach(size)) ||
            memories_[index_of(*owner)].holds(side.start(), side.reach(size)));
  }

  MigrateCommand::Cause cause() {
    using Cause = MigrateCommand::Cause;
    return static_cast<Cause>(in_.below(index_of(Cause::HostReads) + 1));
  }

  Command migration() {
    const Location to = place();
    const MigrateCommand::Cause why = cause();
    return MigrateCommand{managed(), to, why};
  }

  void read_residency(isa::LaunchShape& shape) {
    shape.carveout = Bytes{in_.word()};
    const unsigned limit = in_.word();
    shape.block_limit = limit != 0 ? std::optional{limit} : std::nullopt;
  }

  Command launch(GpuId gpu, LaunchCommand command, isa::LaunchShape shape) {
    const auto& kernel = trace_.kernels_[in_.below(trace_.kernels_.size())];
    shape.grid = {in_.word(), in_.word(), in_.word()};
    shape.block = {in_.word(), in_.word(), in_.word()};
    shape.dynamic_shared = Bytes{in_.word()};
    device(gpu).check_launch(kernel->listing(), shape);
    on_launch_(kernel->listing().architecture, device(gpu).architecture);
    if (launches_ == trace_.block_tables_.size()) {
      throw Damaged("a launch has no instructions");
    }
    command.grid = program_.grids().add(std::make_shared<ReplayedGrid>(
        kernel, shape, trace_.frames_, trace_.block_tables_[launches_++]));
    return command;
  }

  const TraceFile& trace_;
  const Machine& machine_;
  ReplayedProgram& program_;
  const OnLaunch& on_launch_;
  Decoder in_;
  std::vector<AllocationMap> memories_;
  std::vector<Queue> queues_;
  std::size_t launches_ = 0;
};

TraceFile::TraceFile(Path path) : frames_(std::move(path)) {
  try {
    Decoder root = frames_.root();
    title_ = root.text();
    work_ = {root.number(), root.text()};
    polled_under_ = root.text();
    if (const std::string listing = root.text(); !listing.empty()) {
      for (const isa::KernelListing& kernel : isa::parse_listing(listing, "its listing").kernels) {
        kernels_.push_back(std::make_shared<isa::Kernel>(kernel));
      }
    }
    block_tables_.resize(root.count());
    for (FrameOffset& table : block_tables_) {
      table = root.number();
    }
    calls_ = root.number();
    if (!root.at_end()) {
      checkpoint_ = Checkpoint::read(root);
    }
  } catch (const Damaged& damage) {
    throw damaged(damage);
  } catch (const InputError& error) {
    throw frames_.error(error.what());
  }
}

std::optional<RegionOptions> TraceFile::region() const {
  if (!checkpoint_) {
    return std::nullopt;
  }
  return RegionOptions{
      checkpoint_->choice(), checkpoint_->warmth(), {}, [this](std::uint64_t command) {
        return checkpoint_->recall(command, frames_);
      }};
}

void TraceFile::replay(Machine& machine, const std::string& timing,
                       const OnLaunch& on_launch) const {
  if (!polled_under_.empty() && polled_under_ != timing) {
    throw frames_.error(
        "its kernels polled, and how often depends on timing; replay it with the system, the "
        "backend and the --jitter that it was recorded with, or run the experiment itself");
  }
  try {
    ReplayedProgram program;
    CallReader survey(*this, machine, program, on_launch);
    while (!survey.at_end()) {
      survey.next();
      program.grids().clear();
    }
    if (survey.gpus() > machine.info().gpu_count()) {
      throw SettingError("system.gpus", fmt::format("the trace uses {0} GPUs, but the system has "
                                                    "{1}; add --set system.gpus={0}",
                                                    survey.gpus(), machine.info().gpu_count()));
    }
    for (CallReader calls(*this, machine, program, on_launch); !calls.at_end();) {
      machine.perform(calls.next(), program);
    }
  } catch (const Damaged& damage) {
    throw damaged(damage);
  } catch (const SettingError&) {
    throw;
  } catch (const InputError& error) {
    throw frames_.error(error.what());
  }
}

InputError TraceFile::damaged(const Damaged& damage) const {
  return frames_.error(
      fmt::format("the trace is damaged from byte {} on: {}; copy or record it again",
                  damage.frame().value_or(calls_), damage.what()));
}

}  // namespace weft::trace
