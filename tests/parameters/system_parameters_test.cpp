// Every parameter of a system changes some result. A new one that no scenario reaches fails here.
#include <fmt/format.h>

#include "sim/isa/warp/tensor_map.h"
#include "tests/parameters/paging_scenarios.h"
#include "tests/parameters/sensitivity.h"
#include "tests/support/hopper_kernels.h"
#include "tests/support/test_texture.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

constexpr std::string_view kEveryPipe = R"(
  IADD3 R4, R0, 0x1, RZ
  IMAD R5, R4, R4, RZ
  IMAD.HI.U32 R5, R4, R4, RZ
  UIADD3 UR4, UR4, 0x7, URZ
  00:-:-:-:1 S2R R10, SR_TID.Y
  S2R R11, SR_TID.Z
  BSSY B0, $joined
  BSYNC B0
  joined:
  FFMA R6, R4, 1.5, -R5
  HADD2 R10, R4, R4
  DADD R8, R4, R6
  00:-:-:-:1 MUFU.RCP R7, R4
  00:-:0:-:1 MUFU.RCP R6, R6
  3f:-:-:-:1 SHFL.BFLY PT, R5, R0, 0x1, 0x1f
  SHFL.BFLY PT, R4, R4, 0x1, 0x1f
  3f:-:-:-:1 REDUX UR4, R0
  REDUX UR5, R0
  00:-:-:-:1 FFMA R10, R4, R8, R12
  00:-:-:-:1 FFMA R11, R4, R8, R12
  00:-:-:-:1 FFMA R13, R4, R8, R12
  00:-:-:-:1 FFMA R14, R4, R8, R12
  00:-:-:-:1 LDC R7, c[0x3][0x40]
  LDC R5, c[0x3][0x4]
  MOV R8, $returned
  MOV R9, RZ
  RET.REL.NODEC R8 0x0
  NOP
  returned:
  BRA $far
  NOP
  far:
  BAR.SYNC 0x0
  00:-:-:-:1 STS [R0.X16], R0
  00:-:-:-:1 STS [R0.X16], R0
  3f:1:-:-:1 STS [R0.X4], R4
  LDS R5, [R0.X16]
  MEMBAR.SC.GPU
  MEMBAR.SC.SYS
  EXIT)";

/// Loads and stores at random in 64 KiB, and adds to one word.
constexpr std::string_view kScatter = R"(
  S2R R4, SR_CTAID.X
  IMAD R4, R4, 0x1000, R0
  MOV R9, 0x4
  MOV R10, 0x4
  again:
  IMAD R4, R4, 0x2c9277b5, R10
  SHF.R.U32.HI R5, RZ, 0x12, R4
  IMAD.WIDE.U32 R6, R5, R9, c[0x0][0x160]
  00:-:1:-:1 LDG.E R11, [R6.64]
  00:-:-:-:1 STG.E [R6.64+0x8000], R0
  IADD3 R10, R10, -0x1, RZ
  ISETP.NE.AND P0, PT, R10, RZ, PT
  @P0 BRA $again
  MOV R10, 0x20
  IMAD.WIDE.U32 R6, R0, R10, c[0x0][0x160]
  00:-:-:-:1 STG.E [R6.64], R0
  00:-:-:-:1 STG.E [R6.64+0x4], R0
  LDS R5, [RZ]
  LDG.E.STRONG.GPU R5, [R2.64]
  IMAD.WIDE.U32 R6, RZ, R9, c[0x0][0x160]
  ATOMG.E.ADD.STRONG.GPU PT, R5, [R6.64], R0
  EXIT)";
constexpr Bytes kScatterBytes = 96_KiB;

constexpr std::string_view kBulkCopy = R"(
  ULDC.64 UR4, c[0x0][0x160]
  UMOV UR6, 0x100
  UMOV UR9, 0x1000
  UBLKCP.S.G [UR8], [UR4], UR6
  SYNCS.PHASECHK.TRANS64.TRYWAIT P0, [0x1008], RZ
  STG.E [R2.64], R0
  EXIT)";

using Program = std::function<void(TestMachine&)>;

Strings in_system(const Strings& settings) {
  Strings all;
  for (const std::string& setting : settings) {
    all.push_back("system." + setting);
  }
  return all;
}

Strings local_keys(const Strings& settings) {
  Strings local;
  for (const std::string& setting : settings) {
    local.push_back(setting.substr(setting.find('.') + 1));
  }
  return local;
}

/// Two small GPUs. The result is the run's time, the host's, the energy and the counters.
Scenario timing(Strings prefixes, const Strings& settings, const Program& program) {
  const Strings small{"gpus=2",          "gpu.sms=2",           "gpu.l2.size=32KiB",
                      "gpu.l2.slices=2", "gpu.dram.channels=2", "gpu.l1.size=16KiB"};
  return {std::move(prefixes), in_system(small + settings), [program](const Strings& all) {
            TestMachine machine(local_keys(all));
            program(machine);
            const Activity activity = machine.activity();
            std::string observed = exact(machine.runtime().now()) + exact(activity.host_busy);
            observed += std::to_string(activity.joules() * 1e15);
            for (const auto& [name, count] : activity.counters) {
              observed += count != 0 ? fmt::format(" {}={}", name, count) : "";
            }
            return observed;
          }};
}

void run_on(TestMachine& machine, std::string_view code, const isa::LaunchShape& shape,
            Address buffer) {
  Driver& driver = machine.runtime();
  const StreamId stream = driver.create_stream({});
  isa::KernelListing kernel = assemble(std::string(kPrologue) + std::string(code));
  kernel.constant_banks.at(3).resize(128);  // Two lines of the constant cache.
  driver.launch_with(stream, machine.load(kernel), shape, buffer);
  driver.synchronize(stream);
}

void use_every_pipe(TestMachine& machine) {
  run_on(machine, kEveryPipe, {{30}, {128}}, machine.runtime().allocate({}, 4_B));
}

/// Atomics on whole lines and in shared memory, and wide products that are slow to read.
void contend(TestMachine& machine) {
  run_on(machine, R"(
    00:-:-:-:1 RED.E.ADD.F32.FTZ.RN.STRONG.GPU [R2.64], R0
    00:-:-:-:1 RED.E.ADD.F32.FTZ.RN.STRONG.GPU [R2.64+0x200], R0
    00:-:-:-:1 IMAD.WIDE.U32 R8, R4, R6, R12
    00:-:-:-:1 IMAD.WIDE.U32 R10, R4, R6, R12
    ATOMS.ADD R5, [R0.X4], R0
    MEMBAR.SC.GPU
    EXIT)",
         {{24}, {64}}, machine.runtime().allocate({}, 4_KiB));
}

/// For long enough that its operands are sampled.
void multiply_changing_values(TestMachine& machine) {
  run_on(machine, "FFMA R4, R0, R0, R2\nFFMA R5, R2, R2, R0\nEXIT", {{24}, {256}},
         machine.runtime().allocate({}, 4_B));
}

void multiply_matrices(TestMachine& machine) {
  run_on(machine, R"(
    IMAD R4, R0, R2, RZ
    HMMA.16816.F32 R12, R4, R8, R4
    HMMA.1688.F16 R4, R8, R10, R4
    DMMA.884 R12, R8, R10, R12
    IGMMA.64x8x32.S8.S8 R4, gdesc[UR4], R4, gsb0
    WARPGROUP.DEPBAR.LE gsb0, 0x0
    EXIT)",
         {{8}, {256}}, machine.runtime().allocate({}, 4_B));
}

void read_a_texture(TestMachine& machine) {
  TestTexture image(machine, {64, 64, 1}, {}, Words(4096));
  image.texture.filters = true;
  const std::string object = image.in_register("R10");
  run_on(machine, object + R"(
    MOV R11, RZ
    TEX.B.LL R6, R4, R8, R10, 2D
    TLD.B.LZ RZ, R4, R8, R10, 2D, 0x1
    EXIT)",
         {{1}, {256}}, machine.runtime().allocate({}, 4_B));
}

void read_in_two_kernels(TestMachine& machine) {
  const Address words = machine.runtime().allocate({}, 4_KiB);
  for (int launch = 0; launch < 2; ++launch) {
    run_on(machine, "LDG.E R4, [R2.64]\nEXIT", {{1}, {32}}, words);
  }
}

/// Jumps through five lines of code, again and again, and waits for rarer instructions.
void jump_about(TestMachine& machine) {
  std::string gap;
  for (int i = 0; i < 24; ++i) {
    gap += "NOP\n";
  }
  run_on(machine,
         fmt::format(R"(
    MOV R10, 0x3
    again:
    BRA $first
    {0}first:
    BRA $second
    {0}second:
    FCHK P1, R0, R2
    S2UR UR4, SR_CTAID.X
    00:-:-:-:1 UMOV UR5, 0x1
    00:-:-:-:1 UMOV UR6, 0x1
    SHFL.BFLY PT, R5, R2, 0x1, 0x1f
    SHFL.BFLY PT, R5, R0, 0x1, 0x1f
    IMAD.WIDE.U32 R8, R4, R6, R12
    IADD3 R10, R10, -0x1, RZ
    ISETP.NE.AND P0, PT, R10, RZ, PT
    @P0 BRA $again
    EXIT)",
                     gap),
         {{40}, {128}}, machine.runtime().allocate({}, 4_B));
}

/// Many warps read the start of an upload that nearly fills the L2.
void read_an_upload(TestMachine& machine) {
  constexpr Bytes kSize = 24_KiB;
  Driver& driver = machine.runtime();
  const StreamId stream = driver.create_stream({});
  const Address words = driver.allocate({}, kSize);
  driver.copy(stream, words, Address::of(driver.allocate_pinned(kSize).data()), kSize);
  driver.synchronize(stream);
  run_on(machine, "LDG.E.STRONG.GPU R4, [R2.64]\nLDG.E.STRONG.GPU R4, [R2.64]\nEXIT", {{16}, {32}},
         words);
}

void copy_in_bulk(TestMachine& machine) {
  run_on(machine, kBulkCopy, {}, machine.runtime().allocate({}, 4_KiB));
}

/// Pairs of blocks that read a tile of short rows, and each other. The second launch starts early.
void work_in_clusters(TestMachine& machine) {
  Driver& driver = machine.runtime();
  const StreamId stream = driver.create_stream({});
  const Address buffer = driver.allocate({}, 16_KiB);
  const isa::TensorMap map{.start = buffer.value(),
                           .dimensions = 2,
                           .sizes = {16, 64},
                           .strides = {0, 256},
                           .box = {16, 64}};
  const isa::TensorMap::Words words = map.words();
  driver.copy(stream, buffer, Address::of(words.data()), Bytes{sizeof(words)});
  const KernelId kernel =
      machine.load(assemble_for_hopper(fmt::format(R"({0}
    ULDC.64 UR4, c[0x0][0x210]
    S2UR UR8, SR_CgaCtaId
    ULEA UR8, UR8, 0x800, 0x18
    UIADD3 UR9, UR8, 0x800, URZ
    UTMALDG.2D [UR8], [UR4]
    LD.E R4, [R6.64]
    {1}
    EXIT)",
                                                   kInOtherBlock, kMeetCluster)));
  const std::array arguments{std::as_bytes(std::span<const Address>{&buffer, 1})};
  for (const bool starts_early : {false, true}) {
    driver.launch(stream, kernel, {.grid = {40}, .block = {32}, .cluster = isa::Dim3{2}}, arguments,
                  {.starts_early = starts_early});
  }
  driver.synchronize(stream);
}

Program scatter_in(GpuId owner) {
  return [owner](TestMachine& machine) {
    run_on(machine, kScatter, {{3}, {160}}, machine.runtime().allocate(owner, kScatterBytes));
  };
}

void make_every_call(TestMachine& machine) {
  constexpr Bytes kSize = 32_KiB;
  Driver& driver = machine.runtime();
  const GpuId last{driver.gpu_count() - 1};
  const std::array streams{driver.create_stream({}), driver.create_stream({}),
                           driver.create_stream(last)};
  const Address near = driver.allocate({}, kSize);
  const Address pinned = Address::of(driver.allocate_pinned(kSize).data());
  std::vector<std::byte> pageable(kSize.count());
  driver.copy(streams[0], near, Address::of(pageable.data()), kSize);
  driver.copy(streams[0], Address::of(pageable.data()), near, kSize);
  driver.copy(streams[0], near, pinned, kSize);
  driver.copy(streams[1], pinned, near, kSize);
  for (unsigned gpu = 1; gpu < driver.gpu_count(); ++gpu) {
    driver.copy(streams[0], driver.allocate(GpuId{gpu}, kSize), near, kSize);
  }
  driver.launch_with(streams[0], machine.load(assemble("EXIT")), {}, near);
  driver.submit(streams[0], CallbackCommand{});
  const EventId event = driver.create_event({});
  for (std::size_t next = 1; next < streams.size(); ++next) {
    driver.record(streams.at(next - 1), event);
    driver.wait(streams.at(next), event);
  }
  driver.synchronize(streams.back());
}

/// Submitted at once, so that all streams have commands.
void chain_streams(TestMachine& machine) {
  Driver& driver = machine.runtime();
  const KernelId kernel = machine.load(assemble("EXIT"));
  const EventId event = driver.create_event({});
  std::array<StreamId, 4> streams{};
  std::ranges::generate(streams, [&] { return driver.create_stream({}); });
  for (unsigned hop = 0; hop < 12; ++hop) {
    driver.launch_with(streams.at(hop % 4), kernel, {}, Address{});
    driver.launch_with(streams.at((hop + 2) % 4), kernel, {}, Address{});
    driver.record(streams.at(hop % 4), event);
    driver.wait(streams.at((hop + 1) % 4), event);
  }
  std::ranges::for_each(streams, [&](StreamId stream) { driver.synchronize(stream); });
}

/// Two kernels follow a third.
void launch_a_graph(TestMachine& machine) {
  Driver& driver = machine.runtime();
  const KernelId kernel = machine.load(assemble("EXIT"));
  const EventId event = driver.create_event({});
  const std::array streams{driver.create_stream({}), driver.create_stream({})};
  const GraphId graph = driver.capture(streams, [&] {
    driver.launch_with(streams[0], kernel, {}, Address{});
    driver.record(streams[0], event);
    for (const StreamId stream : streams) {
      driver.wait(stream, event);
      driver.launch_with(stream, kernel, {}, Address{});
    }
  });
  driver.perform(call::Graph{call::Graph::Step::Update, 3});
  driver.launch_graph(streams[0], graph);
  driver.synchronize(streams[0]);
}

/// What a program is told about its GPU, and whether that has room for 8 GiB.
std::string observe_device(const Strings& settings) {
  TestMachine machine(local_keys(settings));
  const DeviceInfo& device = machine.runtime().device({});
  machine.runtime().allow_overcommit();
  try {
    machine.runtime().allocate({}, 8_GiB);
  } catch (const OutOfMemory&) {
    return "too small";
  }
  return fmt::format("{} {} {} {}", device.name, device.pins.bus_width, exact(device.pins.clock),
                     device.clusters.blocks_per_sm);
}

/// How long two warps take to store through the switch's multicast.
std::string observe_multicast(const Strings& settings) {
  TestMachine machine(local_keys(settings));
  Driver& driver = machine.runtime();
  driver.bind_multicast({{kMulticastWindow, 2_MiB}, GpuId{1}, driver.allocate(GpuId{1}, 2_MiB)});
  driver.map({{kReservedPointers, 2_MiB}, kMulticastWindow, GpuSet{}.set()});
  const StreamId stream = driver.create_stream({});
  const isa::KernelListing kernel = assemble_for_hopper(
      "S2R R0, SR_TID.X\nMOV R2, 0x4\nLDC.64 R4, c[0x0][0x210]\nIMAD.WIDE.U32 R2, R0, R2, "
      "R4\nSTG.E.STRONG.SYS [R2.64], R0\nEXIT");
  driver.launch_with(stream, machine.load(kernel), {{}, {64}}, kReservedPointers);
  try {
    driver.synchronize(stream);
  } catch (const InputError& error) {
    return error.what();
  }
  return exact(driver.now());
}

/// Three GPUs on two NVLink switches, of which the second is faster.
Strings listed_topology() {
  Strings settings{"topology.switches.0=a", "topology.switches.1=b"};
  unsigned links = 0;
  for (const std::string end : {"a", "b", "host"}) {
    for (unsigned gpu = 0; gpu < 3; ++gpu) {
      const std::string link = fmt::format("topology.links.{}", links++);
      settings = settings + Strings{fmt::format("{}.from=gpu{}", link, gpu),
                                    fmt::format("{}.to={}", link, end),
                                    link + (end == "host" ? ".kind=pcie" : ".kind=nvlink"),
                                    link + (end == "a" ? ".rate=10GB/s" : ".rate=20GB/s"),
                                    link + ".latency=100ns"};
    }
  }
  return settings;
}

TEST(SlowParameters, EachOfASystemChangesAResultExceptTheWindow) {
  const Strings calls{"gpus",  "peer_access", "host.",         "queues.",
                      "pcie.", "gpu.copy.",   "gpu.l2.uploads"};
  const Strings three_peers{"gpus=3", "peer_access=nvlink", "gpu.copy.peer_window=8KiB"};
  std::vector<Scenario> scenarios{
      timing({"gpu.sm", "gpu.dispatch.", "gpu.clock", "gpu.run_ahead", "gpu.energy."},
             {"gpu.sm.lsu.queue=1", "gpu.sm.code.size=256B", "gpu.sm.constants.size=64B"},
             use_every_pipe),
      timing({"gpu.sm.", "gpu.l1.", "gpu.crossbar.", "gpu.l2.", "gpu.dram.", "gpu.run_ahead",
              "per_gpu", "gpu.energy."},
             {"gpu.sm.blocks=1", "gpu.l2.partitions=2", "gpu.l2.far_latency=50",
              "gpu.l1.requests=128", "gpu.l2.dram_accesses=32", "gpu.dram.queue=8",
              "gpu.dram.fr-fcfs.patience=4", "gpu.dram.refresh_time=100ns", "gpu.l2.far_width=4"},
             scatter_in(GpuId{0})),
      timing({"gpu.sm.", "gpu.energy.exchange"},
             {"gpu.sm.code.sub_core_size=512B", "gpu.sm.code.miss_interval=500",
              "gpu.sm.code.sm_miss_latency=60", "gpu.sm.code.sub_core_miss_latency=30",
              "gpu.sm.blocks=2"},
             jump_about),
      timing({"gpu.l2."}, {"gpu.l2.drivers_share=16KiB", "gpu.l2.width=1", "gpu.l2.slices=4"},
             read_an_upload),
      timing({"gpu.l2.cold_kernels"}, {}, read_in_two_kernels),
      timing({"gpu.energy.single_flips"}, {}, multiply_changing_values),
      timing({"gpu.sm.tensor.", "gpu.energy.tensor"},
             {"gpu.sm.tensor.slowdown=0.5", "gpu.sm.tensor.operand_interval=2"}, multiply_matrices),
      timing({"gpu.sm.lsu.", "gpu.clusters.", "gpu.dispatch.cluster", "queues.early"},
             {"gpu.architecture=sm_90", "gpu.sms=4", "gpu.dispatch.cluster_interval=50",
              "host.launch_call=0"},
             work_in_clusters),
      timing({"gpu.sm.lsu.texture.", "gpu.copy.array_bandwidth"},
             {"gpu.copy.array_bandwidth=1GB/s"}, read_a_texture),
      timing({"gpu.sm.lsu."}, {"gpu.sm.lsu.bulk.read_width=2"}, copy_in_bulk),
      timing({"gpu.l2.remote_size", "nvlink.", "gpu.crossbar_to_remote."},
             {"peer_access=nvlink", "gpu.crossbar_to_remote.parts=delay"}, scatter_in(GpuId{1})),
      timing({"gpu.sm_to_l1.", "gpu.l1_to_crossbar.", "gpu.l2_to_dram.", "gpu.l1.delay",
              "gpu.l2.delay"},
             {"gpu.sm_to_l1.parts=delay", "gpu.l1_to_crossbar.parts=delay",
              "gpu.l2_to_dram.parts=delay", "gpu.l1.part=delay", "gpu.l2.part=delay"},
             scatter_in(GpuId{0})),
      timing({"gpu.sm.", "gpu.l2.atomic"},
             {"gpu.sm.registers=8192", "gpu.sm.shared=40KiB", "gpu.l2.slices=1",
              "gpu.l2.atomic_interval=50", "gpu.l2.atomic_overlap=8"},
             contend),
      timing(calls,
             {"queues.staging.piece=4KiB", "queues.staging.pageable_piece=4KiB",
              "gpu.copy.window=8KiB", "host.memory.bandwidth=10GB/s"},
             make_every_call),
      timing({"gpu.copy.", "nvlink.", "topology."}, three_peers, make_every_call),
      timing({"topology.routing", "topology.links.0.rate", "topology.links.0.latency"},
             three_peers + listed_topology(), make_every_call),
      timing({"queues.front_end."}, {"host.launch_call=0", "host.event_call=0"}, chain_streams),
      timing({"host.graphs.", "queues.graph_nodes."}, {}, launch_a_graph),
      {{"gpu.name", "gpu.memory_pins.", "gpu.dram.size", "gpu.clusters.blocks"},
       {},
       observe_device},
      {{"topology.multicast."},
       in_system({"gpus=2", "peer_access=nvlink", "gpu.architecture=sm_90"}),
       observe_multicast},
      {{"wait_unit.", "beside_memory", "gpu.architecture"},
       {"system.gpus=4", "system.peer_access=nvlink", "system.gpu.sms=2", "workload.name=aes",
        "workload.sync=signal", "workload.size=256", "workload.chunk=128"},
       observe_workload}};
  std::ranges::move(paging_scenarios(), std::back_inserter(scenarios));
  Trials trials{{"system.gpu.name", {"system.gpu.name=Another"}},
                {"system.gpu.l2.remote_size", {"system.gpu.l2.remote_size=16KiB"}},
                {"system.gpu.dram.turnaround", {"system.gpu.dram.turnaround=10ns"}},
                {"system.gpu.l1.backlog", {"system.gpu.l1.backlog=0"}},
                {"system.gpu.l1.merge_lines", {"system.gpu.l1.merge_lines=1"}},
                {"system.gpu.copy.engines", {"system.gpu.copy.engines=1"}},
                {"system.gpu.l2.partitions", {"system.gpu.l2.partitions=1"}},
                {"system.gpu.dram.row_interval", {"system.gpu.dram.row_interval=50ns"}},
                {"system.gpu.run_ahead", {"system.gpu.run_ahead=1"}},
                {"system.per_gpu", {"system.per_gpu.0.sms=1"}},
                {"system.topology.multicast.latency", {"system.topology.multicast.latency=1us"}},
                {"system.topology.multicast.rate", {"system.topology.multicast.rate=1GB/s"}},
                {"system.topology.pcie_switches", {"system.topology.pcie_switches=1"}},
                {"system.topology.switch_latency", {"system.topology.switch_latency=1us"}},
                {"system.topology.links", in_system(listed_topology())},
                {"system.topology.switches", in_system(listed_topology())},
                {"system.wait_unit.entries", {"system.wait_unit.entries=0"}}};
  for (const auto& [key, value] : {std::pair{"system.beside_memory", "none"},
                                   {"system.gpu.energy.multiply", "1pJ"},
                                   {"system.gpu.dram.write_batch", "100ns"},
                                   {"system.gpu.l2.latency_spread", "16"},
                                   {"system.gpu.l2.drivers_share", "0B"},
                                   {"system.gpu.clusters.groups", "3"},
                                   {"system.gpu.l2.joined", "8"},
                                   {"system.gpu.sm.multiply_wide_pause", "8"},
                                   {"system.gpu.sm.uniform_interval", "50"},
                                   {"system.gpu.sm.code.size", "128B"},
                                   {"system.gpu.sm.code.sm_size", "128B"},
                                   {"system.gpu.sm.code.sub_core_size", "8KiB"},
                                   {"system.gpu.sm.code.prefetch", "0"},
                                   {"system.gpu.sm.reduce_latency", "1000"},
                                   {"system.gpu.sm.register_step", "2048"},
                                   {"system.gpu.sm.shared_step", "32KiB"},
                                   {"system.gpu.l2.atomic_width", "32B"},
                                   {"system.gpu.l2.atomic_lines", "1"},
                                   {"system.gpu.sm.constants.line", "4B"}}) {
    trials[key] = {fmt::format("{}={}", key, value)};
  }
  for (const std::string section :
       {"sm_to_l1", "l1", "l1_to_crossbar", "l2", "l2_to_dram", "crossbar_to_remote"}) {
    const std::string key = "system.gpu." + section;
    trials[key + ".parts"] = {key + ".parts=none"};
    trials[key + ".delay.interval"] = {key + ".delay.interval=50"};
  }
  trials.merge(paging_trials());
  // Only plug-ins have observers and link parts.
  EXPECT_THAT(idle_parameters("system", scenarios, trials),
              ElementsAre("system.analysis.observers", "system.gpu.gpu_to_fabric.parts",
                          "system.gpu.run_ahead"));
}

}  // namespace
}  // namespace weft::test
