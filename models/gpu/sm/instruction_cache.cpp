#include "models/gpu/sm/instruction_cache.h"

#include "sim/core/schema.h"
#include "sim/os/prefetch.h"

namespace weft {

struct InstructionCache::Code {
  struct Copies {
    std::array<Line, kSubCores> in_sub_core;
    Line in_sm;
    Line in_last;
  };
  static constexpr std::size_t kLinesInPage = 32;
  using Page = std::array<Copies, kLinesInPage>;

  Copies& at(std::size_t place) {
    std::unique_ptr<Page>& page = pages[place / kLinesInPage];
    if (!page) [[unlikely]] {
      page = std::make_unique<Page>();
    }
    return (*page)[place % kLinesInPage];
  }

  std::size_t lines;
  /// A library's kernel may hold megabytes of functions, and run one of them.
  std::vector<std::unique_ptr<Page>> pages =
      std::vector<std::unique_ptr<Page>>(divide_up(lines, kLinesInPage));
  std::uint64_t last_opened = 0;  ///< By the count of other kernels' lines that have come.
};

void InstructionCache::Params::describe(Schema& schema) {
  const Range<Bytes> sizes{128_B, 1_GiB};
  const Range<Cycles> latency{0_cycles, 100'000_cycles};
  schema.number("size", size, sizes, "Of the last level of cache for instructions");
  schema.number("line", line, {16_B, 4_KiB}, "What one fetch from the L2 brings");
  schema.number("miss_interval", miss_interval, {1_cycles, 100'000_cycles},
                "Between two such fetches");
  schema.number("sm_size", sm_size, sizes, "Of the SM's level, before the last");
  schema.number("sm_miss_latency", sm_miss_latency, latency,
                "What a jump to a line that is not in it adds");
  schema.number("sm_miss_interval", sm_miss_interval, latency, "Between two lines that it fetches");
  schema.number("sub_core_size", sub_core_size, sizes, "Of each sub-core's level, the first");
  schema.number("sub_core_miss_latency", sub_core_miss_latency, latency,
                "What a jump to a line that is only in the SM's adds");
  schema.number("prefetch", prefetch, {0, 64}, "Lines fetched ahead, which a jump wastes");
  schema.number("cold_latency", cold_latency, latency,
                "For which the first line of a kernel that is new to the SM is late");
}

void InstructionCache::Params::validate() const {
  if (line > std::min({size, sm_size, sub_core_size})) {
    throw SettingError("line", "use no more than the size of the smallest level");
  }
}

InstructionCache::InstructionCache(const Params& params)
    : params_(params),
      instructions_in_line_(
          static_cast<std::uint32_t>(params.line.count() / isa::kInstructionBytes)),
      sm_{params.sm_size.count() / params.line.count(), params.sm_miss_interval},
      last_{params.size.count() / params.line.count(), params.miss_interval} {
  sub_cores_.fill({params.sub_core_size.count() / params.line.count()});
}

std::shared_ptr<InstructionCache::Code> InstructionCache::open(const isa::Kernel& kernel,
                                                               Cycles cycle) {
  const std::size_t count =
      divide_up(kernel.instructions().size(), std::size_t{instructions_in_line_});
  if (const auto known = kernels_.find(kernel.name());
      known != kernels_.end() && known->second->lines == count) {
    known->second->last_opened = lines_opened_;
    return known->second;
  }
  std::erase_if(kernels_, [&](const auto& other) {
    return lines_opened_ - other.second->last_opened > last_.capacity;
  });
  lines_opened_ += count;
  Code code{.lines = count, .last_opened = lines_opened_};
  if (is_warm_) {
    for (std::size_t place = 0; place < count; ++place) {
      sm_.keep(code.at(place).in_sm, cycle);
    }
  } else {
    sm_.keep(code.at(0).in_sm, cycle + params_.cold_latency);
  }
  return kernels_[kernel.name()] = std::make_shared<Code>(std::move(code));
}

Cycles InstructionCache::fetch(Reader& reader, unsigned sub_core,
                               const isa::Instruction& instruction, bool jumps, Cycles wanted) {
  if (reader.code == nullptr) {
    return wanted;
  }
  const auto place_of = [&](const isa::Instruction* any) {
    return std::size_t{static_cast<std::uint32_t>(any - reader.first) / instructions_in_line_};
  };
  const std::size_t place = place_of(&instruction);
  Code::Copies& copies = reader.code->at(place);
  prefetch_bytes(&copies + 1, sizeof(copies));
  Line& line = copies.in_sub_core[sub_core];
  if (!sub_cores_[sub_core].holds(line)) {
    const std::size_t ahead = place_of(reader.line_end);
    const bool is_late = jumps && place != ahead;
    sub_cores_[sub_core].fill(
        line, std::max(wanted + (is_late ? params_.sub_core_miss_latency : 0_cycles),
                       from_sm(*reader.code, place, is_late, wanted)));
    if (is_late) {
      keep_passed_over(*reader.code, sub_core, ahead, line.ready);
    }
  }
  reader.line_end = reader.first + (place + 1) * instructions_in_line_;
  return std::max(wanted, line.ready);
}

Cycles InstructionCache::from_sm(Code& code, std::size_t place, bool is_late, Cycles wanted) {
  Line& line = code.at(place).in_sm;
  if (!sm_.holds(line)) {
    Cycles ready = wanted + (is_late ? params_.sm_miss_latency : 0_cycles);
    // A launch has the last level fetch its code ahead, if that fits.
    if (code.lines > last_.capacity) {
      Line& in_last = code.at(place).in_last;
      if (!last_.holds(in_last)) {
        last_.fill(in_last, wanted);
      }
      ready = std::max(ready, in_last.ready);
    }
    sm_.fill(line, ready);
  }
  return line.ready;
}

void InstructionCache::keep_passed_over(Code& code, unsigned sub_core, std::size_t first,
                                        Cycles ready) {
  const auto keep = [ready](Level& level, Line& line) {
    if (!level.holds(line)) {
      level.keep(line, ready);
    }
  };
  for (std::size_t place = first; place < std::min(first + params_.prefetch, code.lines); ++place) {
    keep(sub_cores_[sub_core], code.at(place).in_sub_core[sub_core]);
    keep(sm_, code.at(place).in_sm);
  }
}

}  // namespace weft
