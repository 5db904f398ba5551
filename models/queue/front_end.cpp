#include "models/queue/front_end.h"

#include <algorithm>

#include "sim/core/schema.h"

namespace weft {

void FrontEnd::Params::describe(Schema& schema) {
  const Range<Time> time{0_ns, 1000_ms};
  schema.number("channels", channels, {1, 128},
                "Of each GPU, for the queues that have commands: CUDA_DEVICE_MAX_CONNECTIONS");
  schema.number("fetchers", fetchers, {1, 128},
                "For the SMs, each of which holds one channel at a time; a copy engine has one");
  schema.number("poll", poll, time, "For a fetcher to look at a channel");
  schema.number("switch_latency", switch_latency, time,
                "From finding a command that is ready in another channel until it starts");
  schema.number("switch_hold", switch_hold, time,
                "For which the fetcher, and the way to the SMs, then take no other channel's");
  schema.number("timed_wait", timed_wait, time,
                "What each wait for a timed event adds to that, as the event lies with the host");
}

FrontEnd::FrontEnd(const Params& params)
    : params_(params),
      fetchers_(index_of(Engine::Sms) + params.fetchers, {std::vector<unsigned>(params.channels)}),
      queues_(params.channels) {}

unsigned FrontEnd::take_channel() {
  const auto emptiest = std::ranges::min_element(queues_);
  ++*emptiest;
  return static_cast<unsigned>(emptiest - queues_.begin());
}

FrontEnd::Turn FrontEnd::fetch(Seat seat, Time now, unsigned timed_waits) {
  Fetcher& fetcher = fetcher_of(seat);
  const auto with_commands =
      std::ranges::count_if(fetcher.commands, [](unsigned count) { return count != 0; });
  Turn turn{fetcher.channel == seat.channel ? now : std::max(now, fetcher.free)};
  if (with_commands > 1) {
    // On average the fetcher is half a round away.
    const Time half_a_round{params_.poll.count() * with_commands / 2};
    const Time found = std::max(now + half_a_round, fetcher.free + params_.poll);
    turn = {found + params_.switch_latency + params_.timed_wait * timed_waits, true};
  }
  fetcher.channel = seat.channel;
  fetcher.free = turn.start + params_.switch_hold;
  return turn;
}

Time FrontEnd::pass_on(Seat seat, Turn turn, Time duration) {
  --fetcher_of(seat).commands[seat.channel];
  if (seat.engine != Engine::Sms) {
    return turn.start;
  }
  const Time start = std::max(turn.start, way_free_);
  way_free_ = start + duration + (turn.has_switched ? params_.switch_hold : Time{});
  return start;
}

}  // namespace weft
