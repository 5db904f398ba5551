#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/base/rank_sort.h"

namespace weft {

/// Tells apart the senders that one receiver hears from.
enum class SourceId : std::uint16_t {};

/// Orders the messages of one instant: by source, and then as they were sent.
class TieBreaker {
 public:
  static std::uint64_t source_of(std::uint64_t order) { return order >> kSequenceBits; }

  std::uint64_t next_from(SourceId source) {
    return std::uint64_t{static_cast<std::uint16_t>(source)} << kSequenceBits | sequence_++;
  }

 private:
  static constexpr unsigned kSequenceBits = 48;

  std::uint64_t sequence_ = 0;
};

/// Messages in order of (arrival, source, sequence).
///
/// The order never depends on which sender happened to run first. That is what lets parts of the
/// model run ahead of each other without changing any result.
///
/// Messages come in batches that mostly follow those before, so a batch is sorted when it is first
/// needed. Unlike a heap, that lets the receiver look ahead.
template <class When, class Message>
class TimedQueue {
 public:
  struct Entry {
    When arrival;
    std::uint64_t order;
    Message message;
  };

  void push(When arrival, SourceId source, Message message) {
    batch_.push_back({arrival, ties_.next_from(source), std::move(message)});
    next_arrival_ = std::min(next_arrival_, arrival);
  }

  [[nodiscard]] bool empty() const { return first_ == sorted_.size() && batch_.empty(); }
  [[nodiscard]] When next_arrival() const { return next_arrival_; }

  /// All messages, the next one first. It holds until the queue changes.
  std::span<const Entry> upcoming() {
    if (!batch_.empty()) {
      merge_batch();
    }
    return std::span{sorted_}.subspan(first_);
  }

  Message pop() {
    const std::span<const Entry> entries = upcoming();
    next_arrival_ = entries.size() > 1 ? entries[1].arrival : When::never();
    return std::move(sorted_[first_++].message);
  }

 private:
  struct Earlier {
    bool operator()(const Entry& a, const Entry& b) const {
      return a.arrival != b.arrival ? a.arrival < b.arrival : a.order < b.order;
    }
  };

  void sort_batch() {
    const auto is_sorted = [&] { return std::is_sorted(batch_.begin(), batch_.end(), Earlier{}); };
    if (is_sorted()) {
      return;
    }
    if constexpr (std::is_trivially_copyable_v<Entry>) {
      // These keys give the true order, unless times or sources lie far apart.
      if (batch_.size() <= kMostToRank) {
        sort_by_rank(std::span{batch_}, [origin = batch_.front().arrival](const Entry& entry) {
          constexpr unsigned kSources = 1024;
          return static_cast<std::uint64_t>((entry.arrival - origin).count()) * kSources +
                 TieBreaker::source_of(entry.order) % kSources;
        });
        if (is_sorted()) {
          return;
        }
      }
    }
    std::sort(batch_.begin(), batch_.end(), Earlier{});
  }

  [[gnu::noinline]] void merge_batch() {
    sort_batch();
    if (first_ == sorted_.size()) {
      sorted_.swap(batch_);
      batch_.clear();
      first_ = 0;
      return;
    }
    if (2 * first_ >= sorted_.size()) {
      sorted_.erase(sorted_.begin(), sorted_.begin() + static_cast<std::ptrdiff_t>(first_));
      first_ = 0;
    }
    // From the back, which leaves in place all that come before the batch.
    std::size_t old = sorted_.size();
    sorted_.resize(old + batch_.size());
    for (std::size_t fresh = batch_.size(); fresh != 0;) {
      Entry& place = sorted_[old + fresh - 1];
      const bool takes_old = old != first_ && Earlier{}(batch_[fresh - 1], sorted_[old - 1]);
      place = std::move(takes_old ? sorted_[--old] : batch_[--fresh]);
    }
    batch_.clear();
  }

  When next_arrival_ = When::never();
  TieBreaker ties_;
  std::vector<Entry> batch_;
  std::vector<Entry> sorted_;  ///< Those before `first_` have been taken.
  std::size_t first_ = 0;
};

}  // namespace weft
