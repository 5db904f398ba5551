#include "tools/cuda/core/link/holder_line.h"

#include <fcntl.h>
#include <poll.h>

#include <cstdio>

#include "tools/cuda/core/base/own_thread.h"
#include "tools/cuda/launcher/door.h"

namespace weft::cuda {
namespace {

[[noreturn]] void end_without_machine() {
  static_cast<void>(std::fflush(stdout));
  ::_exit(static_cast<int>(ExitStatus::LimitReached));
}

bool is_welcome(const Channel& channel, Hello hello, const Descriptor& file) {
  channel.send(Packet().put(hello).bytes(), file);
  launcher::stay_awake_for(channel);
  return channel.receive().has_value();
}

Packet packet_of(std::optional<Channel::Message> message) {
  if (!message) {
    throw RunStopped{ExitStatus::LimitReached};
  }
  return Packet(std::move(message->bytes));
}

}  // namespace

// Whoever has the file open can reach the memory, whatever Linux says of tracing other processes.
std::unique_ptr<HolderLine> HolderLine::open(Path exchange, Channel questions, Turns& turns) {
  if (!is_welcome(questions, Hello::Process,
                  Descriptor(::open("/proc/self/mem", O_RDWR | O_CLOEXEC)))) {
    return nullptr;
  }
  clocks::share_with_other_processes();
  return std::unique_ptr<HolderLine>(
      new HolderLine(std::move(exchange), std::move(questions), turns));
}

void HolderLine::serve(HostProcess& host) {
  host_ = &host;
  start_own_thread([this] {
    while (questions_.is_ready(true)) {
      const std::scoped_lock turn(turns_);
      answer_any_question();
    }
  });
}

Packet HolderLine::call(const Request& head, const Packet& arguments) {
  Channel lane = take_lane();
  lane.send(Packet().put(head).bytes() + arguments.bytes());
  Packet reply = await_reply(lane);
  auto kind = reply.take<Reply>();
  if (kind == Reply::Blocked) {
    turns_.unlock();
    // Before the turn, since the holder answers nobody else while it sends a long reply.
    auto message = lane.receive();
    turns_.take({Turns::Purpose::Call});
    reply = packet_of(std::move(message));
    kind = reply.take<Reply>();
  }
  free_lanes_.push_back(std::move(lane));
  take_in(reply.take<News>());
  switch (kind) {
    case Reply::OutOfMemory: throw OutOfMemory("the machine has not enough memory");
    case Reply::Halted:
      throw MachineHalted{reply.take<Status>(), reply.take<std::string>(),
                          reply.take<std::string>()};
    case Reply::Stopped: throw RunStopped{reply.take<ExitStatus>()};
    default: return reply;
  }
}

Channel HolderLine::take_lane() {
  if (!free_lanes_.empty()) {
    Channel lane = std::move(free_lanes_.back());
    free_lanes_.pop_back();
    return lane;
  }
  Channel lane = launcher::knock(exchange_).channel;
  if (!is_welcome(lane, Hello::Lane, {})) {
    throw RunStopped{ExitStatus::LimitReached};
  }
  return lane;
}

Packet HolderLine::await_reply(const Channel& lane) {
  while (true) {
    std::array watched{pollfd{lane.socket().number(), POLLIN, 0},
                       pollfd{questions_.socket().number(), POLLIN, 0}};
    ::poll(watched.data(), watched.size(), -1);
    if (watched[0].revents != 0) {
      return packet_of(lane.receive());
    }
    answer_any_question();
  }
}

void HolderLine::answer_any_question() {
  if (!questions_.is_ready()) {
    return;
  }
  auto message = questions_.receive();
  if (!message) {
    end_without_machine();
  }
  Packet asked(std::move(message->bytes));
  const auto question = asked.take<Question>();
  take_in(asked.take<News>());
  Packet answer;
  switch (question) {
    case Question::RunCallback: answer.put(host_->run_callback(asked.take<CallbackId>())); break;
    case Question::MayAct: answer.put(host_->may_act(asked.take<bool>())); break;
    case Question::Share: answer.put(map(asked.take<Allocation>(), message->file)); break;
    case Question::Unshare: answer.put(shared_.erase(asked.take<Address>()) != 0); break;
  }
  questions_.send(answer.bytes());
}

// A thread that was blocked may bring older news than another has.
void HolderLine::take_in(const News& news) {
  if (news.now >= news_.now) {
    news_ = {news.now, news.shares_memory, news.is_watched, news.managed};
  }
  for (const News::Queue& queue : news.queues) {
    changed_queues_.insert(queue.id);
    News::Queue& known = queues_[queue.id];
    known = {queue.id, std::max(known.submitted, queue.submitted),
             std::max(known.finished, queue.finished)};
  }
  for (const HostPagesNote& note : news.pages) {
    host_->note_pages(note);
  }
  host_->print(news.printed);
}

bool HolderLine::map(const Allocation& pages, const Descriptor& file) try {
  MappedPages mapped = MappedPages::shareable(pages.size, pages.start.host_pointer(), file);
  return Address::of(mapped.bytes().data()) == pages.start &&
         shared_.emplace(pages.start, std::move(mapped)).second;
} catch (const std::bad_alloc&) {
  return false;
}

std::span<const std::byte> HolderLine::second_view_from(Address start) {
  const auto& [first, pages] = *std::prev(shared_.upper_bound(start));
  return second_views_.emplace_back(pages.second_view()).bytes().subspan((start - first).count());
}

}  // namespace weft::cuda
