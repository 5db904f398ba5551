#pragma once

#include "models/parts/part_shop.h"
#include "sim/observe/observers.h"

namespace weft {

/// What happens where an access takes effect, be that an L2 slice or the host's memory.
class Home {
 public:
  struct Surroundings {
    PartShop& shop;
    const PartChoice& parts;
    const Observers& observers;
  };

  /// `owner` reports its counters, and those of the parts beside it.
  Home(CounterOwner& owner, const Surroundings& surroundings, const Place& place,
       std::function<Time()> now);

  // `line` is the line's place in memory, or null if the request moves no data.

  /// The caller copies the bytes.
  void note_read(const MemoryRequest& request) const {
    if (is_observed_) [[unlikely]] {
      tell(request, AccessKind::Read, nullptr);
    }
  }
  void write(const MemoryRequest& request, std::byte* line) {
    if (line != nullptr) {
      keep_replaced(request, line);
      request.written.copy(request.data.data(), line);
    }
    note_write(request, line);
  }
  /// Returns false for a wait that a part holds. It then calls `answer` later. None is held in a
  /// page that can move, since the write that ends it may come to another home.
  bool perform_atomics(const MemoryRequest& request, std::byte* line, bool can_move,
                       HomePart::Answer answer);
  /// For a write that comes in no request.
  void note_write(std::span<const std::byte> bytes) {
    for (const PartShop::Made<HomePart>& made : parts_) {
      made.part->on_write(bytes);
    }
  }

  [[nodiscard]] bool needs_all_writes() const {
    return std::ranges::any_of(parts_,
                               [](const auto& made) { return made.part->needs_all_writes(); });
  }
  [[nodiscard]] std::size_t held_waits() const { return held_waits_; }
  [[nodiscard]] std::uint64_t atomic_changes() const { return changes_.value(); }

 private:
  void keep_replaced(const MemoryRequest& request, const std::byte* line) {
    if (is_observed_) [[unlikely]] {
      request.written.copy(line, replaced_.data());
    }
  }
  void note_write(const MemoryRequest& request, const std::byte* line) {
    if (line != nullptr) {
      note_write({line, kLineBytes});
    }
    if (is_observed_) [[unlikely]] {
      tell(request, request.kind, line);
    }
  }
  [[gnu::noinline]] void tell(const MemoryRequest& request, AccessKind kind,
                              const std::byte* line) const;

  std::vector<PartShop::Made<HomePart>> parts_;
  const Observers& observers_;
  bool is_observed_;
  std::optional<GpuId> gpu_;
  std::function<Time()> now_;
  std::size_t held_waits_ = 0;
  Counter changes_;
  LineData replaced_{};  ///< For observers.
};

}  // namespace weft
