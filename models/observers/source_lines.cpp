#include "models/observers/source_lines.h"

#include <algorithm>

namespace weft {

void SourceLines::on_issue(const IssueEvent& event) {
  KernelUse& kernel = threads_[WorkerPool::this_thread()][event.grid.shared_kernel()];
  const std::vector<isa::Instruction>& code = event.grid.kernel().instructions();
  kernel.first_issue = std::min(kernel.first_issue, {event.cycle, event.gpu, event.sm});
  kernel.instructions.resize(code.size());
  const std::size_t index =
      (Address::of(&event.instruction) - Address::of(code.data())).count() / sizeof(code[0]);
  // Accel-Sim's traces have no code, and their kernels only a placeholder.
  kernel.lacks_code |= index >= code.size();
  InstructionUse& use = kernel.instructions[index < code.size() ? index : 0];
  ++use.issued;
  use.global_bytes += event.global_bytes.count();
  for (const auto& [reason, cycles] : event.stalls) {
    use.stalls[reason] += static_cast<std::uint64_t>(cycles.count());
  }
}

void SourceLines::on_run_start(Time /*now*/) { std::ranges::for_each(threads_, &OfThread::clear); }

void SourceLines::report(Activity& activity) const {
  std::vector<const OfThread::value_type*> parts;
  for (const OfThread& thread : threads_) {
    for (const auto& part : thread) {
      parts.push_back(&part);
    }
  }
  std::ranges::sort(parts, {}, [](const auto* part) {
    return std::tie(part->second.first_issue, part->first->name());
  });
  // The same code may be decoded more than once: for each GPU, or for each launch of a trace.
  std::vector<const isa::KernelListing*> listings;
  activity.code.clear();
  for (const auto* part : parts) {
    const isa::KernelListing& listing = part->first->listing();
    const auto is_twin = [&](const isa::KernelListing* other) {
      return other == &listing || *other == listing;
    };
    const auto place =
        static_cast<std::size_t>(std::ranges::find_if(listings, is_twin) - listings.begin());
    if (place == listings.size()) {
      listings.push_back(&listing);
      activity.code.push_back({listing.name, {}});
      for (const isa::ListedInstruction& listed : listing.instructions) {
        activity.code.back().instructions.push_back({listed.text, listed.source});
      }
    }
    add(part->second, activity.code[place]);
  }
}

void SourceLines::add(const KernelUse& part, KernelCode& whole) {
  if (part.lacks_code) {
    whole.instructions.front().text = "(all of the trace's instructions)";
  }
  for (std::size_t index = 0; const InstructionUse& use : part.instructions) {
    InstructionUse& total = whole.instructions[index++];
    total.issued += use.issued;
    total.global_bytes += use.global_bytes;
    for (const auto& [reason, cycles] : use.stalls) {
      total.stalls[reason] += cycles;
    }
  }
}

}  // namespace weft
