#include "sim/functional/functional_copy.h"

#include <algorithm>

#include "sim/memory/host_bytes.h"

namespace weft {
namespace {

void copy_run(AddressSpace& memory, Address to, Address from, Bytes size,
              std::optional<FillValue> fill) {
  const auto is_at_hand = [](Address side) {
    return !is_gpu_address(side) && !is_in_other_process(side);
  };
  const auto read = [&](Address side, std::span<std::byte> bytes) {
    is_gpu_address(side) ? memory.store_of(side).read(side, bytes) : read_from_host(side, bytes);
  };
  const auto write = [&](Address side, std::span<const std::byte> bytes) {
    is_gpu_address(side) ? memory.store_of(side).write(side, bytes) : write_to_host(side, bytes);
  };
  if (is_at_hand(to)) {
    const std::span bytes{to.host_pointer(), size.count()};
    fill ? fill->write(to, bytes) : read(from, bytes);
  } else if (fill && is_gpu_address(to)) {
    memory.store_of(to).fill(to, size, *fill);
  } else if (is_at_hand(from)) {
    write(to, {from.host_pointer(), size.count()});
  } else {
    std::vector<std::byte> buffer(std::min(size, 64_KiB).count());
    if (fill) {
      fill->write(to, buffer);
    }
    for (Bytes done; done < size; done += Bytes{buffer.size()}) {
      buffer.resize(std::min<std::size_t>(buffer.size(), (size - done).count()));
      if (!fill) {
        read(from + done, buffer);
      }
      write(to + done, buffer);
    }
  }
}

}  // namespace

void copy_at_once(const CopyCommand& copy, AddressSpace& memory) {
  for_each_run(copy.to, copy.from, copy.size, [&](Address to, Address from, Bytes size) {
    copy_run(memory, to, from, size, copy.fill);
  });
}

}  // namespace weft
