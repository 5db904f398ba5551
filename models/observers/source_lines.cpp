#include "models/observers/source_lines.h"

#include <algorithm>

namespace weft {

void SourceLines::on_issue(const IssueEvent& event) {
  InstructionUse& use = use_of(event.grid, event.instruction);
  ++use.issued;
  use.global_bytes += event.global_bytes.count();
  for (const auto& [reason, cycles] : event.stalls) {
    use.stalls[reason] += static_cast<std::uint64_t>(cycles.count());
  }
}

void SourceLines::on_run_start(Time /*now*/) {
  places_.clear();
  code_.clear();
}

InstructionUse& SourceLines::use_of(const isa::Grid& grid, const isa::Instruction& instruction) {
  const isa::Kernel& kernel = grid.kernel();
  const auto [place, is_new] = places_.try_emplace(grid.shared_kernel(), code_.size());
  if (is_new) {
    // The same code may be decoded more than once: for each GPU, or for each launch of a trace.
    const auto twin = std::find_if(places_.begin(), places_.end(), [&](const auto& other) {
      return other.first.get() != &kernel && other.first->listing() == kernel.listing();
    });
    if (twin != places_.end()) {
      place->second = twin->second;
    } else {
      code_.push_back({kernel.name(), {}});
      for (const isa::ListedInstruction& listed : kernel.listing().instructions) {
        code_.back().instructions.push_back({listed.text, listed.source});
      }
    }
  }
  std::vector<InstructionUse>& uses = code_[place->second].instructions;
  const isa::Instruction* first = kernel.instructions().data();
  // Accel-Sim's traces have no code, and their kernels only a placeholder.
  if (std::less{}(&instruction, first) || !std::less{}(&instruction, first + uses.size())) {
    uses.front().text = "(all of the trace's instructions)";
    return uses.front();
  }
  return uses[static_cast<std::size_t>(&instruction - first)];
}

}  // namespace weft
