#include "sim/memory/host_bytes.h"

#include <unistd.h>

#include <vector>

namespace weft {
namespace {

/// Returns how many bytes `transfer`, which is pread or pwrite, has moved.
std::size_t move_across(auto transfer, Address address, auto bytes) {
  const auto file = static_cast<int>(address.value() >> kPointerBits);
  const auto start = static_cast<off_t>(address.value() % (std::uint64_t{1} << kPointerBits));
  std::size_t done = 0;
  while (done < bytes.size()) {
    const auto moved =
        transfer(file, &bytes[done], bytes.size() - done, start + static_cast<off_t>(done));
    if (moved <= 0) {
      break;
    }
    done += static_cast<std::size_t>(moved);
  }
  return done;
}

}  // namespace

void read_from_host(Address from, std::span<std::byte> bytes) {
  if (is_in_other_process(from)) {
    std::ranges::fill(bytes.subspan(move_across(::pread, from, bytes)), std::byte{});
  } else {
    std::memmove(bytes.data(), from.host_pointer(), bytes.size());
  }
}

void write_to_host(Address to, std::span<const std::byte> bytes) {
  if (is_in_other_process(to)) {
    move_across(::pwrite, to, bytes);
  } else {
    std::memmove(to.host_pointer(), bytes.data(), bytes.size());
  }
}

void copy_on_host(const Strided& to, const Strided& from, Bytes size) {
  for_each_run(to, from, size, [](Address target, Address source, Bytes run) {
    if (!is_in_other_process(target)) {
      read_from_host(source, {target.host_pointer(), run.count()});
    } else if (!is_in_other_process(source)) {
      write_to_host(target, {source.host_pointer(), run.count()});
    } else {
      std::vector<std::byte> between(run.count());
      read_from_host(source, between);
      write_to_host(target, between);
    }
  });
}

BorrowedLine::BorrowedLine(std::span<std::byte> there)
    : start_(Address::of(there.data())),
      size_(static_cast<unsigned>(std::min(there.size(), sizeof(LineData)))) {
  read_from_host(start_, bytes());
}

void BorrowedLine::give_back(const ByteMask& written) const {
  for (unsigned first = 0; first < size_; ++first) {
    unsigned end = first;
    while (end < size_ && written.has(end)) {
      ++end;
    }
    if (end != first) {
      write_to_host(start_ + Bytes{first}, std::span{copy_}.subspan(first, end - first));
      first = end;
    }
  }
}

}  // namespace weft
