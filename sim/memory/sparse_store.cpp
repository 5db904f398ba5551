#include "sim/memory/sparse_store.h"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace weft {

void SparseStore::read(Address address, std::span<std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto run = run_at(address + Bytes{done}, bytes.size() - done);
    std::memcpy(&bytes[done], run.data(), run.size());
    done += run.size();
  }
}

void SparseStore::write(Address address, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const auto run = run_at(address + Bytes{done}, bytes.size() - done);
    std::memcpy(run.data(), &bytes[done], run.size());
    done += run.size();
  }
}

void SparseStore::clear(Address address, Bytes size) {
  for (const Address end = address + size; address < end;) {
    // A page that nothing has used is zero already, and stays free of cost.
    const std::size_t page = offset_in_window(address).count() / kPageBytes;
    const Bytes run = std::min(end - address, Bytes{kPageBytes - address.value() % kPageBytes});
    if (entry(page).load() != nullptr) {
      std::memset(at(address), 0, run.count());
    }
    address = address + run;
  }
}

void SparseStore::fill(Address address, Bytes size, FillValue value) {
  if (value.is_zero() && offset_in_window(address) < kManagedStart) {
    return clear(address, size);
  }
  for (const Address end = address + size; address < end;) {
    const auto run = run_at(address, (end - address).count());
    value.write(address, run);
    address = address + Bytes{run.size()};
  }
}

std::byte* SparseStore::map(std::size_t page) {
  static std::mutex mapping;
  const std::lock_guard lock(mapping);
  if (entry(page).load() == nullptr) {
    const std::size_t managed_offset = page * kPageBytes - kManagedStart.count();
    entry(page).store(managed_offset < managed_.size()
                          ? &managed_[managed_offset]
                          : own_pages_.emplace_back(Bytes{kPageBytes}).bytes().data());
  }
  return entry(page).load();
}

std::span<std::byte> SparseStore::run_at(Address address, std::size_t size) {
  return {at(address), std::min<std::size_t>(size, kPageBytes - address.value() % kPageBytes)};
}

}  // namespace weft
