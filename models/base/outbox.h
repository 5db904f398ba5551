#pragma once

#include <array>
#include <cstring>
#include <type_traits>
#include <vector>

#include "models/base/timed_queue.h"
#include "sim/core/units.h"
#include "sim/os/worker_pool.h"

namespace weft {

/// The messages that one thread has sent during a window, while their receivers may have been
/// running on others. They are sorted by the thread that will deliver them, and keep their order.
class alignas(kThreadSpacing) Outbox {
 public:
  explicit Outbox(unsigned threads) : trays_(threads) {}

  /// Where this thread's messages go.
  static Outbox*& of_this_thread();

  /// The thread that usually runs a member of a clock domain. Neighbours share lines of the host's
  /// cache, so runs of them stay together, and two are then seldom at work at the same moment.
  [[nodiscard]] unsigned thread_for(unsigned member) const {
    constexpr unsigned kRun = 4;
    return member / kRun % static_cast<unsigned>(trays_.size());
  }

  /// Will call `input.accept(arrival, source, message)`. The input belongs to `member`.
  template <class Input, class Message>
  void post(unsigned member, Input& input, Cycles arrival, SourceId source,
            const Message& message) {
    constexpr std::size_t kBytes = sizeof(Message);  // NOLINT(bugprone-sizeof-expression)
    static_assert(std::is_trivially_copyable_v<Message> && kBytes <= kMostBytes);
    const auto open = [](const Letter& letter) {
      Message copy;
      std::memcpy(static_cast<void*>(&copy), letter.message.data(), kBytes);
      static_cast<Input*>(letter.input)->accept(letter.arrival, letter.source, copy);
    };
    Letter& letter =
        trays_[thread_for(member)].letters.emplace_back(Letter{open, &input, arrival, source, {}});
    std::memcpy(letter.message.data(), &message, kBytes);
  }

  /// Delivers and forgets the messages for one thread's members.
  void deliver(unsigned thread) {
    for (const Letter& letter : trays_[thread].letters) {
      letter.open(letter);
    }
    trays_[thread].letters.clear();
  }

  [[nodiscard]] std::size_t size() const {
    std::size_t letters = 0;
    for (const Tray& tray : trays_) {
      letters += tray.letters.size();
    }
    return letters;
  }

 private:
  static constexpr std::size_t kMostBytes = 40;

  struct Letter {
    void (*open)(const Letter&);
    void* input;
    Cycles arrival;
    SourceId source;
    alignas(void*) std::array<std::byte, kMostBytes> message;
  };

  struct alignas(kThreadSpacing) Tray {
    std::vector<Letter> letters;
  };

  std::vector<Tray> trays_;
};

}  // namespace weft
