#include "tools/cuda/launcher/exchange.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <random>
#include <set>
#include <sstream>

// How cereal writes and reads what the messages hold.
namespace cereal {

inline void save(BinaryOutputArchive& archive, const weft::Path& path) { archive(path.native()); }

inline void load(BinaryInputArchive& archive, weft::Path& path) {
  std::string text;
  archive(text);
  path = text;
}

inline void save(BinaryOutputArchive& archive, const std::string_view& name) {
  archive(std::string{name});
}

/// Views are of the few names that live as long as the process.
inline void load(BinaryInputArchive& archive, std::string_view& name) {
  static std::set<std::string> names;
  std::string text;
  archive(text);
  name = *names.insert(text).first;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// The binding does not compile unless it names every field.
#define WEFT_FIELDS(Type, ...)                    \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                  \
    archive(__VA_ARGS__);                         \
  }

#define WEFT_BYTES(Type)                               \
  template <class Archive>                             \
  void serialize(Archive& archive, Type& whole) {      \
    static_assert(std::is_trivially_copyable_v<Type>); \
    archive(binary_data(&whole, sizeof(whole)));       \
  }

WEFT_BYTES(weft::Time)
WEFT_BYTES(weft::Bytes)
WEFT_BYTES(weft::Bandwidth)
WEFT_BYTES(weft::Interval)
WEFT_BYTES(weft::Flips)
WEFT_BYTES(weft::isa::Dim3)
WEFT_BYTES(weft::CopyRecord)
WEFT_BYTES(weft::GpuPeaks)
WEFT_BYTES(weft::Allocation)
WEFT_BYTES(weft::Places)
WEFT_BYTES(weft::PagingCounts)
WEFT_BYTES(weft::BouncingPages)
WEFT_BYTES(weft::PagesPlaced)
WEFT_BYTES(weft::TrafficRecord)
WEFT_BYTES(weft::CollectiveLaunch)
WEFT_FIELDS(weft::AllocationRecord, number, memory, is_managed, counts, sharers, bouncing)
WEFT_FIELDS(weft::PagingRecord, page_size, counts, allocations, history)
WEFT_BYTES(weft::WorkerPool::Usage)
WEFT_FIELDS(weft::Origin, file, line)
WEFT_FIELDS(weft::Setting, key, value, origin, remark, is_list)
WEFT_FIELDS(weft::cuda::launcher::Request, settings, options, title, timing, simulates_host_clock,
            wants_progress)
WEFT_FIELDS(weft::QueueState, queue, gpu, pending, doing)
WEFT_FIELDS(weft::Outlook, host, queues, launched_warps, ended_warps)
WEFT_FIELDS(weft::live::RunState, time, warp_instructions, outlook)
WEFT_FIELDS(weft::KernelSampling, timed_blocks, untimed_blocks, extrapolated, error, met_other_work,
            obstacle)
WEFT_FIELDS(weft::KernelShape, grid, block, registers, shared, code_digest)
WEFT_FIELDS(weft::KernelTally, names, counts, flips, to_first_block, bound)
WEFT_FIELDS(weft::KernelRecord, name, gpu, queue, shape, warp_instructions, when, has_ended,
            sampling, tally, joules, launch)
WEFT_FIELDS(weft::EnergyShare, part, joules)
WEFT_FIELDS(weft::RegionRecord, choice, warmth, stretches, untimed_launches, untimed_instructions,
            miss)
WEFT_FIELDS(weft::LinkRecord, from, to, rate, payload, wire, busy, packets, joules, pages)
WEFT_FIELDS(weft::PartUse, name, busy)
WEFT_FIELDS(weft::UseSample, when, parts)
WEFT_FIELDS(weft::GpuRecord, computing, copying, parts, peaks, samples, energy, watts)
WEFT_FIELDS(weft::InstructionUse, text, source, issued, global_bytes, stalls)
WEFT_FIELDS(weft::KernelCode, name, instructions)
WEFT_FIELDS(weft::Span, group, track, name, when)
WEFT_FIELDS(weft::PathPart, kind, name, time)
WEFT_FIELDS(weft::Finding, kind, message)
WEFT_FIELDS(weft::AddedCounter, unit, description, total)
WEFT_FIELDS(weft::ResultTable, name, columns, rows)
WEFT_FIELDS(weft::Activity, duration, host_busy, host_work, kernels, copies, links, gpus, spans,
            critical_path, code, counters, added_counters, tables, findings, region, paging,
            traffic, collectives)
WEFT_FIELDS(weft::cuda::launcher::Report, activity, status, is_repeatable, is_complete, workers,
            is_of_guest)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace cereal

namespace weft::cuda::launcher {
namespace {

constexpr std::string_view kRequestFile = "request";
constexpr std::string_view kProgressFile = "progress";
constexpr std::string_view kReportExtension = ".report";

template <class Message>
void write_message(const Path& path, const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(message);
  OutputFile file(path);
  file.write(bytes.view());
  file.commit();
}

template <class Message>
Message read_message(const Path& path) {
  const std::vector<std::byte> bytes = read_bytes(path);
  std::istringstream stream(std::string{reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  Message message;
  try {
    cereal::BinaryInputArchive{stream}(message);
  } catch (const cereal::Exception&) {
    throw InputError("a message between weftsim and the program is cut short");
  }
  return message;
}

}  // namespace

void write_request(const Path& folder, const Request& request) {
  write_message(folder / kRequestFile, request);
}

Request read_request(const Path& folder) { return read_message<Request>(folder / kRequestFile); }

void write_report(const Path& folder, const Report& report) {
  // A process that runs another program keeps its ID, and IDs are used again.
  static const unsigned token = std::random_device{}();
  write_message(folder / fmt::format("{}-{}{}", ::getpid(), token, kReportExtension), report);
}

void write_progress(const Path& folder, const live::RunState& state) {
  write_message(folder / kProgressFile, state);
}

std::optional<live::RunState> read_progress(const Path& folder) {
  const Path file = folder / kProgressFile;
  return std::filesystem::exists(file) ? std::optional{read_message<live::RunState>(file)}
                                       : std::nullopt;
}

std::vector<Report> read_reports(const Path& folder) {
  std::multimap<std::filesystem::file_time_type, Path> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == kReportExtension) {
      files.emplace(file.last_write_time(), file.path());
    }
  }
  std::vector<Report> reports(files.size());
  std::transform(files.begin(), files.end(), reports.begin(),
                 [](const auto& file) { return read_message<Report>(file.second); });
  return reports;
}

}  // namespace weft::cuda::launcher
