#pragma once

#include "sim/os/channel.h"
#include "tools/cuda/core/link/messages.h"

namespace weft::cuda {

/// A guest's end of its connection to the machine's holder. It lives as long as the process.
///
/// All of it belongs to the thread that has this process's own turn, which therefore also answers
/// the holder's questions. A thread that is blocked gives the turn up.
class HolderLine {
 public:
  /// `questions` has been admitted. Returns null if its holder has just ended.
  static std::unique_ptr<HolderLine> open(Path exchange, Channel questions, Turns& turns);

  /// From now on questions are answered, also while no thread is in a call.
  void serve(HostProcess& host);

  /// `arguments` follow the head. Returns the result, or throws what the call has thrown.
  Packet call(const Request& head, const Packet& arguments);

  /// As of the last reply or question, without what has been passed on to the HostProcess.
  [[nodiscard]] const News& news() const { return news_; }
  /// Null for another process's.
  [[nodiscard]] const News::Queue* queue(StreamId id) const {
    const auto known = queues_.find(id);
    return known != queues_.end() ? &known->second : nullptr;
  }
  /// Those of which there has been news since the last call.
  std::set<StreamId> take_changed_queues() { return std::exchange(changed_queues_, {}); }
  /// Another view of shared pages, from that address on. It lasts as long as the process.
  std::span<const std::byte> second_view_from(Address start);

 private:
  HolderLine(Path exchange, Channel questions, Turns& turns)
      : exchange_(std::move(exchange)), questions_(std::move(questions)), turns_(turns) {}

  Channel take_lane();
  Packet await_reply(const Channel& lane);
  void answer_any_question();
  void take_in(const News& news);
  bool map(const Allocation& pages, const Descriptor& file);

  Path exchange_;
  Channel questions_;
  Turns& turns_;
  HostProcess* host_ = nullptr;
  std::vector<Channel> free_lanes_;
  News news_;
  std::map<StreamId, News::Queue> queues_;
  std::set<StreamId> changed_queues_;
  std::map<Address, MappedPages> shared_;
  std::vector<MappedPages> second_views_;
};

/// Ends the program with this status. The holder has reported why.
struct RunStopped {
  ExitStatus status;
};

}  // namespace weft::cuda
