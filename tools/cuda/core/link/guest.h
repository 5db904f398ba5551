#pragma once

#include <list>

#include "sim/os/channel.h"
#include "tools/cuda/core/link/messages.h"

namespace weft::cuda {

/// Another process that uses the machine, as its holder knows it. It outlives that process, since
/// kernels may.
class Guest final : public HostProcess, private DistantProcess {
 public:
  /// Ends the run, as the holder does for an error of its own. It never returns.
  using Stop = std::function<void(std::exception_ptr)>;

  /// With the turn. `memory` is the process's /proc/PID/mem.
  Guest(HeldMachine& held, Turns& turns, Stop stop, Channel questions, const Descriptor& memory);

  [[nodiscard]] pid_t process() const override { return process_; }
  /// Serves the calls that come by it, until it ends.
  void serve(Channel lane);

  void await_end();
  [[nodiscard]] bool has_ended() const { return !questions_ || questions_->has_ended(); }
  /// With the turn, once it has ended. It may be called again.
  void retire();

  CallbackState run_callback(CallbackId function) override;
  bool may_act(bool knows_children) override;
  bool has_sent_call() override;
  void print(std::string_view text) override;
  void note_pages(const HostPagesNote& note) override;

 private:
  [[nodiscard]] Address name_of(Address pointer) const override;
  void share(const Allocation& pages, const Descriptor& file) override;
  void unshare(Address start) override;

  void answer(const Channel& lane, Packet request);
  Reply perform(const Request& request, Packet& arguments, Packet& result, const Channel& lane);
  News take_news();
  /// If the process has ended, the answer is `T{}`.
  template <class T>
  T ask(Question question, const auto& argument, const Descriptor& file = {});

  HeldMachine& held_;
  Turns& turns_;
  Stop stop_;
  pid_t process_;
  std::shared_ptr<const Channel> questions_;
  std::shared_ptr<const Channel> awaited_ = questions_;  ///< For the thread that has no turn.
  Descriptor memory_;
  Tenant tenant_{held_, process_, *this, this};
  News news_;
  std::map<StreamId, News::Queue> queues_;  ///< As it last heard of them.
  std::set<StreamId> busy_queues_;
  std::atomic<bool> is_gone_ = false;
  std::atomic<unsigned> requests_ = 0;  ///< That are being read or served.
  std::mutex lanes_mutex_;
  std::list<Channel> lanes_;
};

}  // namespace weft::cuda
