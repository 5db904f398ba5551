#include "sim/runtime/host_program.h"

namespace weft {

std::shared_ptr<isa::Grid> take_grid_of(const Call& call, HostProgram& program) {
  const auto* submit = std::get_if<call::Submit>(&call);
  const auto* launch = submit != nullptr ? std::get_if<LaunchCommand>(&submit->command) : nullptr;
  return launch != nullptr ? program.take_grid(launch->grid) : nullptr;
}

void map_memory(const Call& call, HostProgram& program, AddressSpace& memory) {
  if (const auto* pinned = std::get_if<call::MapHost>(&call)) {
    memory.map_host(pinned->place, program.bytes_at(pinned->start, pinned->size));
  } else if (const auto* unpinned = std::get_if<call::UnmapHost>(&call)) {
    memory.unmap_host(unpinned->place);
  } else if (const auto* managed = std::get_if<call::MapManaged>(&call)) {
    memory.share_managed(program.bytes_at(managed->start, managed->size));
  } else if (const auto* given = std::get_if<call::Advise>(&call)) {
    memory.advice().change(given->range,
                           [&](Advice& advice) { advice.take(given->kind, given->place); });
  } else if (const auto* freed = std::get_if<call::FreeManaged>(&call)) {
    memory.advice().set(freed->unshared, {});
  } else if (const auto* bound = std::get_if<call::BindMulticast>(&call)) {
    memory.multicast().bind(bound->range, bound->gpu, bound->target);
  }
}

}  // namespace weft
