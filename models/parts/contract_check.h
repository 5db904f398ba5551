#pragma once

#include <unordered_map>
#include <vector>

#include "models/parts/memory_part.h"

namespace weft {

/// Follows every request through one added part, and holds the part to MemoryPart's contract.
/// Whatever breaks that throws InputError.
class ContractCheck {
 public:
  /// `label` must outlive it.
  ContractCheck(const std::string& label, Position position);

  [[nodiscard]] bool carries_data() const { return carries_data_; }

  // The built-in parts, which have no check, inline all else on their way.
  [[gnu::noinline]] void note_request(const MemoryRequest& request);
  /// Returns when it may leave, which is not before the line's earlier requests.
  [[gnu::noinline]] Cycles note_down(const MemoryRequest& request, Cycles wanted);
  [[gnu::noinline]] void note_reply(const MemoryRequest& request);
  /// Returns whether the part has answered it by itself.
  [[gnu::noinline]] bool note_up(const MemoryRequest& request);

  [[nodiscard, gnu::noinline]] bool may_fetch(const MemoryRequest& cause, Address line) const;
  /// As `note_down`, for a request that the part has made.
  [[gnu::noinline]] Cycles note_own(const MemoryRequest& request, Cycles wanted);
  [[gnu::noinline]] void note_own_reply(const MemoryRequest& request);

  /// Whether no request is in the part, or on its way back to it.
  [[nodiscard]] bool is_idle() const { return lines_.empty(); }
  [[nodiscard]] std::size_t held() const { return held_; }
  [[noreturn]] void reject(std::string_view problem, Address line) const;

 private:
  enum class State : std::uint8_t { Held, Overtaken, Below, Back };

  /// All that a part must leave as it is in another's request.
  struct Fixed {
    explicit Fixed(const MemoryRequest& request);
    bool operator==(const Fixed&) const = default;

    AccessKind kind;
    MemoryRequest::Origin origin;
    SourceId requester;
    SectorMask sectors;
    bool moves_data;
    bool is_strong;
    ByteMask written;
    const void* maker;
    const AtomicBatch* atomics;
    Cycles fresh_since;
  };
  struct Entry {
    const MemoryRequest* request;
    Fixed fixed;
    std::optional<std::uint64_t> note;  ///< None for the part's own, whose note is its to change.
    State state;

    [[nodiscard]] bool is_held() const { return state == State::Held || state == State::Overtaken; }
    [[nodiscard]] bool is_held_write() const { return is_held() && fixed.kind != AccessKind::Read; }
  };
  struct Line {
    std::vector<Entry> entries;  ///< Oldest first.
    Cycles last_departure;
  };
  struct Found {
    Line& line;
    std::vector<Entry>::iterator entry;
  };

  Found find(const MemoryRequest& request, std::string_view action);
  void forget(const Found& found);

  const std::string& label_;
  Position position_;
  bool carries_data_;
  std::unordered_map<std::uint64_t, Line> lines_;
  std::size_t held_ = 0;
};

}  // namespace weft
