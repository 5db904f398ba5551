#include "tools/cuda/core/code/argument_list.h"

#include <fmt/format.h>

namespace weft::cuda {
namespace {

/// `extra` has pairs of a key and a value, up to a null key.
std::span<const std::byte> buffer_in(void** extra) {
  constexpr Address kBufferKey{1};
  constexpr Address kSizeKey{2};
  const std::byte* start = nullptr;
  const std::size_t* size = nullptr;
  for (; extra[0] != nullptr; extra += 2) {
    if (Address::of(extra[0]) == kBufferKey) {
      start = static_cast<const std::byte*>(extra[1]);
    } else if (Address::of(extra[0]) == kSizeKey) {
      size = static_cast<const std::size_t*>(extra[1]);
    } else {
      throw CallFailure(Status::InvalidValue, "its `extra` has a key that CUDA does not know");
    }
  }
  return start != nullptr && size != nullptr ? std::span{start, *size}
                                             : std::span<const std::byte>{};
}

}  // namespace

ArgumentList::ArgumentList(const Function& function, void** arguments, void** extra)
    : pointers_(arguments) {
  const std::vector<isa::ParameterSlot>& slots = function.listing.parameters;
  if (extra == nullptr || slots.empty()) {
    return;
  }
  const std::span<const std::byte> given = buffer_in(extra);
  if (arguments != nullptr && !given.empty()) {
    throw CallFailure(Status::InvalidValue, "it has arguments both in a list and in `extra`");
  }
  if (given.empty()) {
    return;
  }
  const std::size_t size = slots.back().offset + slots.back().size;
  if (given.size() > size) {
    throw CallFailure(Status::LaunchOutOfResources,
                      fmt::format("its `extra` has {} bytes of arguments, but the kernel takes {}",
                                  given.size(), size));
  }
  // A kernel that reads only the start of a large parameter may be given no more.
  buffer_.assign(given.begin(), given.end());
  buffer_.resize(size);
  for (const isa::ParameterSlot slot : slots) {
    into_buffer_.push_back(&buffer_.at(slot.offset));
  }
  pointers_ = into_buffer_.data();
}

}  // namespace weft::cuda
