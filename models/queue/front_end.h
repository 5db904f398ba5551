#pragma once

#include <vector>

#include "models/critical_path/step_log.h"

namespace weft {

class Schema;

/// What hands one GPU's commands from its queues to its engines.
///
/// A queue's commands lie in a channel. Each engine has a fetcher that holds one channel at a time;
/// the SMs have several, between which the channels alternate. Nothing tells a fetcher that a
/// command is ready, so it looks at all channels that have any in turn. One channel alone costs
/// nothing, but with a second, even one that only waits, every command must be found first.
class FrontEnd {
 public:
  struct Params {
    unsigned channels = 8;
    unsigned fetchers = 2;
    Time poll = 500_ns;
    Time switch_latency = 700_ns;
    Time switch_hold = 800_ns;
    Time timed_wait = 650_ns;

    void describe(Schema& schema);
  };

  enum class Engine : std::uint8_t { Upload, Download, Peer, Sms };

  /// Where a command lies.
  struct Seat {
    Engine engine;
    unsigned channel;
  };

  struct Turn {
    Time start;
    bool has_switched = false;
  };

  explicit FrontEnd(const Params& params);

  /// A queue has a channel for as long as it has commands: the first that fewest others have.
  unsigned take_channel();
  void release_channel(unsigned channel) { --queues_[channel]; }

  /// A command has been submitted, and lies there until it is passed on.
  void expect(Seat seat) { ++fetcher_of(seat).commands[seat.channel]; }
  /// The command is ready. `timed_waits` are the waits for timed events just before it.
  Turn fetch(Seat seat, Time now, unsigned timed_waits);
  /// Its turn has come. Returns when its engine takes it. The SMs' fetchers share one way to
  /// theirs, which the command then holds for `duration`.
  Time pass_on(Seat seat, Turn turn, Time duration);

 private:
  struct Fetcher {
    std::vector<unsigned> commands;  ///< In each channel.
    unsigned channel = 0;
    Time free{};
  };

  Fetcher& fetcher_of(Seat seat) {
    const unsigned among_sms = seat.engine == Engine::Sms ? seat.channel % params_.fetchers : 0;
    return fetchers_[index_of(seat.engine) + among_sms];
  }

  Params params_;
  std::vector<Fetcher> fetchers_;
  std::vector<unsigned> queues_;  ///< In each channel.
  Time way_free_;
};

}  // namespace weft
