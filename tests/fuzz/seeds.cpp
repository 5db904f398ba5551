#include <elf.h>
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "sim/core/text.h"
#include "sim/driver/driver.h"
#include "sim/trace/native/recorder.h"
#include "tests/fuzz/readers.h"

namespace weft::fuzz {

const std::string_view kSoundKernelTrace = R"(-kernel name = seed
-grid dim = (2,1,1)
-block dim = (33,1,1)
-shmem = 256
-nregs = 16
-binary version = 80
-cuda stream id = 7
-shmem base_addr = 0x7f0002000000
-local mem base_addr = 0x7f0000000000
-accelsim tracer version = 5
-enable lineinfo = 0
#BEGIN_TB
thread block = 0,0,0
warp = 0
insts = 9
0000 ffffffff 1 R2 S2R 0 0 0
0010 ffffffff 1 R4 LDG.E.128 1 R2 16 1 0x7f1000000000 16 0
0020 00000105 1 R3 LD.E 1 R4 4 2 0x7f0002000000 128 -64 0
0030 00000003 0 ATOMG.E.ADD.STRONG.GPU 3 R1 R2 R3 4 0 0x7f1000000000 0x7f1000000400 0
0040 ffffffff 0 MEMBAR.SC.GPU 0 0 0
0050 ffffffff 0 BAR.SYNC 0 0 0
0060 ffffffff 0 STL.64 2 R1 R4 8 1 0xfffc00 0 0
0070 ffffffff 0 CCTL.IVALL 0 0 0
0080 ffffffff 0 EXIT 0 0 0
warp = 1
insts = 5
0000 00000001 0 LDGSTS.E.BYPASS.128 2 R0 R2 16 1 0x7f1000000800 0 0
0010 00000001 0 LDGDEPBAR 0 0 0
0020 00000001 0 DEPBAR.LE 0 0 0
0050 00000001 0 BAR.SYNC 0 0 0
0080 00000001 0 EXIT 0 0 0
#END_TB
#BEGIN_TB
thread block = 1,0,0
warp = 1
insts = 3
0000 00000001 1 R0 TEX.LL 1 R0 0 0
0010 00000001 0 NANOSLEEP 0 0 50
0020 00000001 1 R4 HMMA.16816.F32 3 R0 R2 R4 0 0
warp = 0
insts = 3
0000 ffffffff 1 R1 LDC 0 0 0
0010 ffffffff 0 ISETP.GE.AND 1 R1 0 1
0020 ffffffff 0 EXIT 0 0 0
#END_TB
)";

namespace {

constexpr std::string_view kHopperKernelTrace = R"(-kernel name = seed
-grid dim = (1,1,1)
-block dim = (32,1,1)
-shmem = 256
-nregs = 16
-accelsim tracer version = 6
#BEGIN_TB
thread block = 0,0,0
cluster id = 0,0,0
cluster cta = 0,0,0
cluster rank = 0
warp = 0
insts = 8
0000 ffffffff 1 UR4 S2UR 0 0 0 0 Val 1 00000400
0010 ffffffff 1 P0 ISETP.GE.AND 3 R1 UR4 P7 0 0 0 NoVal
0020 00000001 0 UTMALDG.2D 0 16 0x00000400 1 0x0003 48 0 4 0x7f1000000000 3 16 4080 0 0 NoVal
0030 00000001 0 UBLKCP.G.S 0 16 0x00000000 0 32 0 3 2 0x7f1000000000 0x7f1000000010 0 0 NoVal
0040 ffffffff 0 REPLAY_START 0 0 0 0 NoVal
0040 ffffffff 0 REPLAY_END 0 0 0 0 NoVal
0050 ffffffff 1 R8 HGMMA.64x8x16.F32 2 UR4 R8 1 0 0 0 NoVal
0060 ffffffff 0 EXIT 0 0 0 0 NoVal
#END_TB
)";

constexpr std::string_view kSeedCode = R"(S2R R0, SR_TID.X
MOV R2, 0x4
IMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]
LDG.E R4, [R2.64]
STS [R0.X4], R4
BAR.SYNC 0x0
LDC R5, c[0x3][0x4]
STL [RZ], R5
LD.E R7, [R2.64+0x100]
ATOMG.E.ADD.STRONG.GPU PT, R5, [R2.64], R0
MEMBAR.SC.GPU
FFMA R4, R4, 1.5, -R5
SHFL.BFLY PT, R4, R4, 0x1, 0x1f
IADD3 R6, R6, 0x1, RZ
ISETP.GT.AND P0, PT, R6, 0x1, PT
@!P0 BRA 0xb0
NANOSLEEP 0x10
STG.E [R2.64], R4
EXIT)";

std::string seed_listing() {
  std::string text =
      ".version 1\n.data 16 01000000020000000000000000000000\n.pointer 8\n"
      ".variable constant 0 8 table\n.kernel seed\n.target sm_89\n.registers 16\n.shared 256\n"
      ".local 16\n.parameters 352 0+8\n.constant 3 0100000002000000\n";
  std::size_t address = 0;
  for (const std::string_view line : split(kSeedCode, '\n')) {
    text += fmt::format("{:04x} 3f:-:0:-:1 {}\n", address, line);
    address += isa::kInstructionBytes;
  }
  return text;
}

template <class Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string seed_image() {
  using Half = std::array<std::uint16_t, 8>;
  const std::vector<std::pair<std::string, std::string>> sections{
      {".strtab", {"\0seed\0table\0", 12}},
      {".symtab", bytes_of(Elf64_Sym{1, 0, 0, 2, 0, 0}) + bytes_of(Elf64_Sym{6, 0, 0, 3, 0, 8})},
      {".text.seed", std::string(isa::kInstructionBytes * split(kSeedCode, '\n').size(), '\0')},
      {".nv.constant3", std::string(16, '\0')},
      {".rela.nv.constant3", bytes_of(Elf64_Rela{8, ELF64_R_INFO(1, 2), 0})},
      {".nv.shared.seed", std::string(16, '\0')},
      // 16 registers, and one parameter of 8 bytes.
      {".nv.info", bytes_of(Half{0x2f04, 8, 0, 0, 16})},
      {".nv.info.seed", bytes_of(Half{0x1704, 12, 0, 0, 0, 0, 0, 8 << 2})},
      {".shstrtab", ""}};
  std::string names;
  std::string contents;
  std::string table;
  for (const auto& [name, bytes] : sections) {
    Elf64_Shdr section{};
    section.sh_name = static_cast<Elf64_Word>(names.size());
    section.sh_offset = sizeof(Elf64_Ehdr) + contents.size();
    names += name + '\0';
    contents += bytes.empty() ? names : bytes;
    section.sh_size = sizeof(Elf64_Ehdr) + contents.size() - section.sh_offset;
    table += bytes_of(section);
  }
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_machine = EM_CUDA;
  header.e_flags = 89;
  header.e_shoff = sizeof(header) + contents.size();
  header.e_shnum = static_cast<Elf64_Half>(sections.size());
  header.e_shstrndx = static_cast<Elf64_Half>(sections.size() - 1);
  return bytes_of(header) + contents + table;
}

std::string seed_disassembly() {
  std::string text = ".section .text.seed,\"ax\"\n//## File \"/a/seed.cu\", line 3\n.L_x_0:\n";
  for (const std::string_view line : split(kSeedCode, '\n')) {
    text += fmt::format("/*0000*/ {} ;\n", line.ends_with("BRA 0xb0") ? "BRA `(.L_x_0)" : line);
  }
  return text;
}

std::string seed_trace(const Path& scratch) {
  std::ofstream(scratch / "seed.sm_89.sass") << seed_listing();
  trace::Recorder recorder(scratch / "seed.trace", trace::Framing::Bare);
  CodeLibrary library(scratch);
  const auto machine = small_machine(false, true, {&recorder});
  Driver driver(*machine, library);
  const Address buffer = driver.allocate({}, 4_KiB);
  const StreamId stream = driver.create_stream({});
  const StreamId other = driver.create_stream(GpuId{1});
  const EventId event = driver.create_event({});
  driver.begin_run();
  driver.copy(stream, buffer, Address::of(driver.allocate_pinned(256_B).data()), 256_B);
  driver.launch_with(stream, driver.load_kernel({}, "seed", "seed"), {{2}, {40}}, buffer);
  driver.record(stream, event);
  driver.wait(other, event);
  driver.copy(other, driver.allocate(GpuId{1}, 256_B), buffer, 256_B);
  driver.keep_host_busy(1_us);
  driver.synchronize(other);
  recorder.finish("seed", {}, "");
  return read_text(scratch / "seed.trace", 1_MiB);
}

// Every kind of record, a line each: see RecordKind.
std::string seed_calls() {
  return fmt::format(
      "0 0 65536\n0 1 65536\n1 0\n1 1\n5\n4\n12 1000\n"
      "2 0 16 {0} 0 256 1\n"
      "2 0 25 16 32 64 16 {1} {0} 64 0\n"
      "2 0 26 16 {0} {0} 64 0\n"
      "8 1 27 16 {1} {0} 64 0\n"
      "2 0 20 0 2 0 0\n"
      "2 0 24 1 17 0 2 1 1 40 1 1 0\n"
      "2 0 18\n2 0 21\n11 1\n2 1 19 0 6\n2 1 20 1 2 {2} 1\n9\n10\n3 1 3\n11 0\n3 0 7\n7 0 2\n6 "
      "{1}\n",
      window_of(GpuId{0}).value(), window_of(GpuId{1}).value(), kMaxGpus);
}

}  // namespace

Path trace_with_calls(std::string_view numbers, const Path& scratch) {
  if (!std::filesystem::exists(scratch / "seed.trace")) {
    seed_trace(scratch);
  }
  // Both of its blocks run the stream of the seed's first, whose frame follows the file's header.
  constexpr trace::FrameOffset kFirstFrame = 12;
  const trace::FrameReader seed(scratch / "seed.trace");
  trace::FrameWriter frames(scratch / "input.trace", trace::Framing::Bare);
  trace::Encoder block;
  for (trace::Decoder first = seed.read(kFirstFrame); !first.at_end();) {
    block.number(first.count());
    block.text(first.view());
  }
  trace::Encoder table;
  table.difference(frames.write(block), 0);
  table.difference(0, 0);
  trace::Encoder calls;
  std::istringstream text{std::string(numbers)};
  for (std::uint64_t number = 0; text >> number;) {
    calls.number(number);
  }
  trace::Encoder root;
  root.text("seed");
  root.number(0);
  for (const std::string& field : {std::string{}, std::string{}, seed_listing()}) {
    root.text(field);
  }
  root.number(1);
  root.number(frames.write(table));
  root.number(frames.write(calls));
  frames.finish(root);
  return scratch / "input.trace";
}

std::vector<std::string> seeds(const Path& scratch) {
  const auto input = [](Reader reader, std::string_view contents) {
    return static_cast<char>(reader) + std::string(contents);
  };
  return {input(Reader::Listing, seed_listing()),
          input(Reader::Cubin, seed_image() + std::string(kDisassemblyMark) + seed_disassembly()),
          input(Reader::Trace, seed_trace(scratch)),
          input(Reader::Calls, seed_calls()),
          input(Reader::AccelSimKernel, kSoundKernelTrace),
          input(Reader::AccelSimKernel, kHopperKernelTrace),
          input(Reader::AccelSimTracez, tracez_of(kHopperKernelTrace, 3)),
          input(Reader::AccelSimList,
                "MemcpyHtoD,0x00007f1000000000,4096\n#BEGIN_RUN\nkernel-1.traceg\n"
                "kernel-1.traceg\nMemcpyDtoH,0x00007f1000000000,64\n")};
}

}  // namespace weft::fuzz
