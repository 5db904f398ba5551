// A part beside a memory: each L2 slice has one, and so has the host's memory.
#pragma once

#include <functional>
#include <span>

#include "models/memory/atomic_batch.h"
#include "models/parts/part.h"

namespace weft {

/// It sees every write as that takes effect, and may hold back the answers to kernels' waits. A
/// wait that no part holds returns the word as it is, and its kernel asks again.
class HomePart : public Part {
 public:
  static constexpr std::string_view kKind = "home part";
  static constexpr unsigned kFits = positions(Position::BesideMemory);

  /// Sends the wait's reply, after this delay.
  using Answer = std::function<void(Time)>;

  /// Takes a wait that has just read `line`. Returns true if it will call `answer` later, once.
  virtual bool hold(AtomicBatch& /*wait*/, std::byte* /*line*/, const Answer& /*answer*/) {
    return false;
  }
  /// These bytes of the memory have just been written.
  virtual void on_write(std::span<const std::byte> /*bytes*/) {}
  /// If not, a long memset may pass it by while it holds no wait.
  [[nodiscard]] virtual bool needs_all_writes() const { return true; }
};

}  // namespace weft
