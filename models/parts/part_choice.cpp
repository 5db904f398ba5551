#include "models/parts/part_choice.h"

#include <fmt/format.h>

namespace weft {
namespace {

struct PositionFacts {
  std::string_view section;
  std::string_view kind;
  std::string_view order{};
};

PositionFacts facts_of(Position position) {
  constexpr std::string_view kMemory = MemoryPart::kKind;
  switch (position) {
    case Position::SmToL1: return {"sm_to_l1", kMemory, "each SM's pipeline to its L1"};
    case Position::L1: return {"l1", kMemory};
    case Position::L1ToCrossbar: return {"l1_to_crossbar", kMemory, "each L1 to its SM's port"};
    case Position::L2: return {"l2", kMemory};
    case Position::L2ToDram: return {"l2_to_dram", kMemory, "each L2 slice towards DRAM"};
    case Position::Dram: return {"dram", kMemory};
    case Position::CrossbarToRemote:
      return {"crossbar_to_remote", kMemory, "the crossbar towards other GPUs' and host memory"};
    case Position::GpuToFabric:
      return {"gpu_to_fabric", LinkPart::kKind, "the GPU to each of its links"};
    case Position::BesideMemory: break;
  }
  return {"beside_memory", HomePart::kKind};
}

}  // namespace

std::string_view section_of(Position position) { return facts_of(position).section; }

PartChoice::PartChoice(Position position)
    : ExtensionChoice(facts_of(position).kind, positions(position)), position_(position) {}

PartChoice::PartChoice(Position position, std::string built_in)
    : ExtensionChoice(facts_of(position).kind, positions(position), built_in),
      position_(position),
      built_in_(std::move(built_in)) {}

void PartChoice::describe(Schema& schema) {
  describe(schema, "parts",
           fmt::format("Inserted in this order, from {}", facts_of(position_).order));
}

}  // namespace weft
