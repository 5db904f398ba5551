// What a card did on a suite's cases. docs/reference/formats.md has the file format.
#pragma once

#include <functional>

#include "sim/report/result.h"
#include "tools/validation/card_info.h"
#include "tools/validation/stopwatch.h"
#include "tools/validation/suite.h"

namespace weft::validation {

/// Repeated timings of one thing.
struct Timing {
  Time median;
  double spread = 0;  ///< The distance between the quartiles, as a share of the median.

  static Timing of(const std::vector<Time>& samples);
};

struct GroupTiming {
  CommandGroup group;
  unsigned count = 0;
  Timing each;
};

struct KernelCode {
  std::string module;
  std::string name;
  std::string digest;
};

struct MeasuredCase {
  std::string name;
  std::vector<Extent> extents;
  unsigned gpus = 1;
  unsigned cards = 1;       ///< If fewer than the GPUs, the times say nothing about the system.
  ResolvedConfig workload;  ///< With keys from `workload.` on.
  std::string output_digest;
  std::vector<KernelCode> code;
  Timing kernels;
  Timing total;
  std::vector<GroupTiming> groups;
};

struct Measurement {
  CardInfo card;
  unsigned repeats = 0;
  std::vector<MeasuredCase> cases;
};

/// Is told what is being worked on. It may throw to stop the work.
using StatusLine = std::function<void(const std::string&)>;

/// Runs the cases on the cards. Throws KernelFault if an output is wrong.
Measurement measure(const std::vector<Case>& cases, unsigned repeats, const StatusLine& status);

Time kernel_time(const CommandTimes& times);

}  // namespace weft::validation
