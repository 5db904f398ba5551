// The lines at the top of a kernel's file, and the names that the format fixes.
#pragma once

#include "sim/isa/executor/grid.h"
#include "sim/trace/accel_sim/text/line_reader.h"

namespace weft::accel_sim {

constexpr std::string_view kListName = "kernelslist.g";
constexpr std::string_view kUpload = "MemcpyHtoD";
constexpr std::string_view kDownload = "MemcpyDtoH";
/// A comment in the list, which says that what came before it is not timed.
constexpr std::string_view kBeginRun = "#BEGIN_RUN";
constexpr std::string_view kBeginBlock = "#BEGIN_TB";
constexpr std::string_view kEndBlock = "#END_TB";

constexpr unsigned kOldestTracer = 1;
constexpr unsigned kNewestTracer = 6;
constexpr unsigned kExportedTracer = 5;

/// How a line gives the addresses of its active lanes.
enum class AddressMode : std::uint8_t { Listed, Strided, Differences };

struct KernelHeader {
  std::string name;
  isa::LaunchShape shape;  ///< All its shared memory counts as dynamic.
  unsigned registers = 0;
  unsigned architecture = 0;  ///< Zero if the file does not say.
  std::uint64_t stream = 0;
  // Where generic addresses mean shared and local memory. Zero if the file does not say.
  std::uint64_t shared_window = 0;
  std::uint64_t local_window = 0;
  unsigned version = kExportedTracer;
  bool has_line_numbers = false;
  /// An export claims an older architecture, which Accel-Sim knows. This is then the true one.
  std::optional<unsigned> exported_from{};
};

/// Reads up to and including the line that begins the first block. Throws InputError.
KernelHeader read_header(LineReader& lines);

/// `id` counts a program's launches from one.
std::string to_text(const KernelHeader& header, std::uint64_t id);

}  // namespace weft::accel_sim
