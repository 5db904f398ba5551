#include "sim/os/mapped_pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <new>

namespace weft {

MappedPages::MappedPages(void* mapped, Bytes size) : pages_(nullptr, {size.count()}) {
  if (mapped == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr): the system's macro.
    throw std::bad_alloc();
  }
  pages_.reset(static_cast<std::byte*>(mapped));
}

MappedPages::MappedPages(Bytes size, void* wish)
    : MappedPages(
          ::mmap(wish, size.count(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
          size) {}

MappedPages MappedPages::shareable(Bytes size, void* wish, const Descriptor& file) {
  const int kind = MAP_SHARED | MAP_NORESERVE | (file.is_open() ? 0 : MAP_ANONYMOUS);
  return {::mmap(wish, size.count(), PROT_READ | PROT_WRITE, kind, file.number(), 0), size};
}

// To move none of a shared mapping is Linux's way of asking for a duplicate.
MappedPages MappedPages::second_view() const {
  return {::mremap(pages_.get(), 0, bytes().size(), MREMAP_MAYMOVE), Bytes{bytes().size()}};
}

void MappedPages::Unmap::operator()(std::byte* pages) const { ::munmap(pages, size); }

Descriptor memory_file(Bytes size) {
  // Going past the limit would raise a signal in the user's program.
  if (rlimit limit{}; ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < size.count()) {
    return {};
  }
  Descriptor file(::memfd_create("weftsim", MFD_CLOEXEC));
  return ::ftruncate(file.number(), static_cast<off_t>(size.count())) == 0 ? std::move(file)
                                                                           : Descriptor{};
}

void prefer_huge_pages(std::span<std::byte> bytes) {
  constexpr std::size_t kPageBytes = 4096;
  void* start = bytes.data();
  std::size_t size = bytes.size();
  if (size >= kHugePage.count() && std::align(kPageBytes, kPageBytes, start, size) != nullptr) {
    ::madvise(start, size - size % kPageBytes, MADV_HUGEPAGE);  // A refusal only costs time.
  }
}

// glibc has a setting for this, but reads it only from the environment of a process that starts.
void prefer_huge_heap() {
  constexpr int kRoom = static_cast<int>((64_MiB).count());
  constexpr int kLargestOnHeap = static_cast<int>(kHugePage.count());
  ::mallopt(M_TOP_PAD, kRoom);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kRoom);
  ::mallopt(M_MMAP_THRESHOLD, kLargestOnHeap);
  auto* const start = static_cast<std::byte*>(::sbrk(0));
  void* const volatile makes_it_grow = ::operator new(kLargestOnHeap / 2);
  ::operator delete(makes_it_grow);
  prefer_huge_pages({start, static_cast<std::byte*>(::sbrk(0))});
}

}  // namespace weft
