#include "tools/cuda/core/link/reception.h"

#include "tools/cuda/core/base/own_thread.h"

namespace weft::cuda {

Reception::Reception(HeldMachine& held, Turns& turns, Guest::Stop stop, Channel door)
    : held_(held), turns_(turns), stop_(std::move(stop)), door_(std::move(door)) {
  start_own_thread([this] {
    while (auto message = door_.receive()) {
      const auto channel = std::make_shared<Channel>(std::move(message->file));
      start_own_thread([this, channel] { welcome(std::move(*channel)); });
    }
  });
}

void Reception::await_end() {
  static_cast<void>(door_.has_ended(true));
  turns_.take({Turns::Purpose::Query});
  const std::scoped_lock turn(std::adopt_lock, turns_);
  retire_the_ended();
}

void Reception::report_those_left() {
  if (std::ranges::any_of(present_, [](const Guest* guest) { return !guest->has_ended(); })) {
    held_.reporter().add({"processes",
                          "the command ended before other processes that used the GPUs, and so "
                          "they were ended too"});
  }
}

void Reception::welcome(Channel channel) {
  auto hello = channel.receive();
  if (!hello) {
    return;
  }
  if (Packet(hello->bytes).take<Hello>() == Hello::Lane) {
    if (Guest* const guest = find(channel.peer())) {
      guest->serve(std::move(channel));
    }
  } else if (Guest* const guest = admit(std::move(channel), std::exchange(hello->file, {}))) {
    guest->await_end();
    turns_.take({Turns::Purpose::Query});
    const std::scoped_lock turn(std::adopt_lock, turns_);
    retire_the_ended();
  }
}

Guest* Reception::admit(Channel questions, const Descriptor& memory) {
  turns_.take({Turns::Purpose::Query});
  const std::scoped_lock turn(std::adopt_lock, turns_);
  retire_the_ended();
  if (door_.has_ended()) {
    return nullptr;
  }
  clocks::share_with_other_processes();
  const std::scoped_lock lock(guests_mutex_);
  return present_.emplace_back(
      &guests_.emplace_back(held_, turns_, stop_, std::move(questions), memory));
}

Guest* Reception::find(pid_t process) {
  const std::scoped_lock lock(guests_mutex_);
  const auto found = std::ranges::find(present_, process, &Guest::process);
  return found != present_.end() ? *found : nullptr;
}

void Reception::retire_the_ended() {
  const std::scoped_lock lock(guests_mutex_);
  for (Guest* const guest : std::list{present_}) {
    if (guest->has_ended()) {
      guest->retire();
      present_.remove(guest);
    }
  }
  // The next process gets a new machine.
  if (held_.processes().users() == 0 && (held_.is_halted() || !held_.has_no_work())) {
    door_.end();
  }
}

}  // namespace weft::cuda
