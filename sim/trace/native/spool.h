#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft::trace {

/// A nameless temporary file, for streams that are too long to wait in memory. It is only created
/// once something is put into it. All methods throw LimitError if the disk fails them.
class Spool {
 public:
  struct Extent {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::uint64_t size() const { return end - begin; }
  };

  Spool() = default;
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  [[nodiscard]] std::uint64_t size() const { return size_; }
  Extent append(std::string_view bytes);
  [[nodiscard]] std::string read(Extent extent) const;
  /// Gives the room back, where the file system can do that.
  void release(Extent extent) const noexcept;

 private:
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace weft::trace
