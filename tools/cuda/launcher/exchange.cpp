#include "tools/cuda/launcher/exchange.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "tools/cuda/launcher/packing.h"

namespace weft::cuda::launcher {

// The binding does not compile unless it names every field.
#define WEFT_FIELDS(Type, ...)                   \
  template <>                                    \
  struct Fields<Type> {                          \
    static void visit(Type& whole, auto& pack) { \
      auto& [__VA_ARGS__] = whole;               \
      pack(__VA_ARGS__);                         \
    }                                            \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
WEFT_FIELDS(Origin, file, line);
WEFT_FIELDS(Setting, key, value, origin, remark, is_list);
WEFT_FIELDS(Request, settings, options, title, timing, simulates_host_clock);
WEFT_FIELDS(KernelSampling, timed_blocks, untimed_blocks, extrapolated, met_other_work, obstacle);
WEFT_FIELDS(KernelRecord, name, gpu, queue, warp_instructions, when, has_ended, sampling);
WEFT_FIELDS(LinkRecord, from, to, rate, payload, wire, busy, packets);
WEFT_FIELDS(PartUse, name, busy);
WEFT_FIELDS(UseSample, when, parts);
WEFT_FIELDS(GpuRecord, computing, copying, parts, peaks, samples);
WEFT_FIELDS(InstructionUse, text, source, issued, global_bytes, stalls);
WEFT_FIELDS(KernelCode, name, instructions);
WEFT_FIELDS(Span, group, track, name, when);
WEFT_FIELDS(PathPart, kind, name, time);
WEFT_FIELDS(Finding, kind, message);
WEFT_FIELDS(Activity, duration, host_busy, host_work, kernels, copies, links, gpus, spans,
            critical_path, code, counters, findings);
WEFT_FIELDS(Report, activity, status, is_repeatable, is_complete, workers);
// NOLINTEND(bugprone-macro-parentheses)

namespace {

constexpr std::string_view kRequestFile = "request";
constexpr std::string_view kReportExtension = ".report";

template <class Message>
void write_message(const Path& path, Message& message) {
  Packer pack;
  pack(message);
  OutputFile file(path);
  file.write(pack.bytes());
  file.commit();
}

template <class Message>
Message read_message(const Path& path) {
  const std::vector<std::byte> bytes = read_bytes(path);
  Message message;
  Unpacker{bytes}(message);
  return message;
}

}  // namespace

void write_request(const Path& folder, Request request) {
  write_message(folder / kRequestFile, request);
}

Request read_request(const Path& folder) { return read_message<Request>(folder / kRequestFile); }

void write_report(const Path& folder, Report report) {
  // A process that runs another program keeps its ID, and IDs are used again.
  static const unsigned token = std::random_device{}();
  write_message(folder / fmt::format("{}-{}{}", ::getpid(), token, kReportExtension), report);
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
