#include <fmt/format.h>

#include "sim/report/json.h"

namespace weft {
namespace {

/// Chrome's format calls a group of tracks a process, and a track a thread.
class TraceEvents {
 public:
  void add(const Span& span, Json details = Json::object()) {
    const std::size_t process = number_of(span.group, processes_, "process_name", 0);
    const std::size_t thread = number_of(span.track, threads_[process], "thread_name", process);
    append({{"name", span.name},
            {"ph", "X"},
            {"pid", process},
            {"tid", thread},
            {"ts", span.when.start / 1_us},
            {"dur", span.when.length() / 1_us},
            {"args", std::move(details)}});
  }

  [[nodiscard]] std::string text() const {
    return fmt::format("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}]}}\n", events_);
  }

 private:
  using Numbers = std::map<std::string, std::size_t>;

  /// Numbers are unique across groups and tracks, since viewers tell threads apart by number alone.
  std::size_t number_of(const std::string& name, Numbers& numbers, const char* kind,
                        std::size_t process) {
    const auto [entry, is_new] = numbers.try_emplace(name, next_number_);
    if (is_new) {
      ++next_number_;
      append({{"name", kind},
              {"ph", "M"},
              {"pid", process == 0 ? entry->second : process},
              {"tid", entry->second},
              {"args", {{"name", name}}}});
    }
    return entry->second;
  }

  void append(const Json& event) { events_ += (events_.empty() ? "" : ",") + json_text(event, -1); }

  Numbers processes_;
  std::map<std::size_t, Numbers> threads_;
  std::size_t next_number_ = 1;
  std::string events_;
};

template <class Record>
Span on_queue(const Record& record, std::string name) {
  return {place_name(record.gpu), fmt::format("queue {}", record.queue), std::move(name),
          record.when.value_or(Interval{})};
}

}  // namespace

Span span_of(const KernelRecord& kernel) {
  return on_queue(kernel, kernel.name + (kernel.was_sampled() ? " (sampled)" : ""));
}

Span span_of(const CopyRecord& copy) {
  if (copy.is_memset) {
    return on_queue(copy, "memset " + place_name(copy.to));
  }
  return on_queue(copy, fmt::format("copy {} > {}", place_name(copy.from), place_name(copy.to)));
}

std::string timeline_json(const Activity& activity) {
  TraceEvents events;
  for (const KernelRecord& kernel : activity.kernels) {
    events.add(span_of(kernel), {{"warp_instructions", kernel.warp_instructions.value_or(0)}});
  }
  for (const CopyRecord& copy : activity.copies) {
    events.add(span_of(copy), {{"bytes", copy.size.count()}});
  }
  for (const Span& span : activity.spans) {
    events.add(span);
  }
  return events.text();
}

}  // namespace weft
