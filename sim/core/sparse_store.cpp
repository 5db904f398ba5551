#include "sim/core/sparse_store.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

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

void SparseStore::Unmap::operator()(std::byte* page) const { ::munmap(page, kPageBytes); }

void SparseStore::map(std::size_t page) {
  pages_.resize(std::max(pages_.size(), page + 1));
  // An anonymous mapping is zero without being touched, which calloc does not promise.
  void* mapped =
      ::mmap(nullptr, kPageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
    throw std::bad_alloc();
  }
  pages_[page].reset(static_cast<std::byte*>(mapped));
}

std::span<std::byte> SparseStore::run_at(Address address, std::size_t size) {
  return {at(address), std::min<std::size_t>(size, kPageBytes - address.value() % kPageBytes)};
}

}  // namespace weft
