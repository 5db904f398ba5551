#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/observe/events.h"
#include "sim/os/worker_pool.h"

namespace weft {

/// Takes accesses from any thread in any order, and hands on each line's in the order of time.
///
/// Lines are divided into shares, one for each thread, which are handed on at once.
class AccessSorter {
 public:
  /// An event with its own copies of the bytes. Its pointers only tell which there are.
  struct Access {
    AccessEvent event;
    LineData data;
    LineData replaced;
  };
  /// With what mostly decides its place, so that sorting stays in the host's cache.
  struct Entry {
    Address line;
    Time time;
    const Access* access;
  };
  /// Those of the same line that have come, and follow it.
  using Later = std::span<const Entry>;
  using Take = std::function<void(unsigned share, const Access&, Later)>;

  explicit AccessSorter(WorkerPool& workers) : workers_(workers), shares_(workers.threads()) {}

  [[nodiscard]] std::size_t shares() const { return shares_.size(); }

  void add(const AccessEvent& event);
  /// While none is added: hands on those before `settled`, and keeps the others.
  void hand_on(Time settled, const Take& take);

 private:
  struct alignas(kThreadSpacing) Tray {
    std::vector<Access> accesses;
  };
  struct alignas(kThreadSpacing) Share {
    std::vector<Access> kept;
    std::vector<Access> kept_longer;
    std::vector<Entry> sorted;
  };

  [[nodiscard]] std::span<Tray> trays_of(std::size_t share) {
    return std::span{trays_}.subspan(share * shares(), shares());
  }
  void hand_on_share(unsigned index, Time settled, const Take& take);

  WorkerPool& workers_;
  std::vector<Share> shares_;
  std::vector<Tray> trays_{shares() * shares()};  ///< By share, and then by the thread that adds.
};

}  // namespace weft
