#include "tools/cuda/core/link/guest.h"

#include <fcntl.h>

#include "sim/memory/host_bytes.h"
#include "tools/cuda/core/base/standard_floats.h"

namespace weft::cuda {

std::vector<Service>& services() {
  static auto* const all =
      new std::vector<Service>;  // Calls may come from the program's destructors.
  return *all;
}

Guest::Guest(HeldMachine& held, Turns& turns, Stop stop, Channel questions,
             const Descriptor& memory)
    : held_(held),
      turns_(turns),
      stop_(std::move(stop)),
      process_(questions.peer()),
      questions_(std::make_shared<Channel>(std::move(questions))),
      memory_(::fcntl(memory.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
  held_.processes().join(process_, *this);
  questions_->send({});
}

void Guest::serve(Channel lane) {
  std::unique_lock lock(lanes_mutex_);
  const auto own = lanes_.insert(lanes_.end(), std::move(lane));
  lock.unlock();
  own->send({});
  for (bool is_open = true; is_open && own->is_ready(true); --requests_) {
    // Before the lane is empty again, so that the call is never out of sight.
    ++requests_;
    auto message = own->receive();
    is_open = message.has_value();
    if (message) {
      answer(*own, Packet(std::move(message->bytes)));
    }
  }
  lock.lock();
  lanes_.erase(own);
}

bool Guest::has_sent_call() {
  const std::scoped_lock lock(lanes_mutex_);
  return std::ranges::any_of(lanes_, [](const Channel& lane) { return lane.is_ready(); }) ||
         requests_ != 0;
}

// The reply wakes the process before the turn ends, so it is not taken to be waiting.
void Guest::answer(const Channel& lane, Packet request) {
  const auto head = request.take<Request>();
  std::optional<HeldMachine::CallUnderWay> under_way;
  if (head.is_of_program) {
    under_way.emplace(held_);
  }
  turns_.take({head.purpose, process_, [&] { lane.send(Packet().put(Reply::Blocked).bytes()); },
               &is_gone_});
  const std::scoped_lock turn(std::adopt_lock, turns_);
  const StandardFloats floats;
  try {
    Packet result;
    const Reply reply = perform(head, request, result, lane);
    if (head.is_of_program && head.purpose == Turns::Purpose::Call) {
      held_.clock().follow(held_.machine().now());
      held_.standstills().note_call();
    }
    turns_.note_reply();
    lane.send(Packet().put(reply, take_news()).bytes() + result.bytes());
  } catch (const ProcessGone&) {
    // Nobody waits for the reply.
  }
}

Reply Guest::perform(const Request& request, Packet& arguments, Packet& result,
                     const Channel& lane) {
  const auto work = [&] { services().at(request.service)(tenant_, arguments, result); };
  const auto stop = [&](ExitStatus status) {
    lane.send(Packet().put(Reply::Stopped, take_news(), status).bytes());
    stop_(std::current_exception());
    return Reply::Stopped;
  };
  try {
    request.purpose == Turns::Purpose::Call ? held_.run(work) : work();
    return Reply::Done;
  } catch (const OutOfMemory&) {
    return Reply::OutOfMemory;
  } catch (const MachineHalted& halted) {
    result.put(halted.status, halted.fault, halted.assertions);
    return Reply::Halted;
  } catch (const Error& error) {
    return stop(error.status());
  } catch (const std::exception&) {
    return stop(kInternalError);
  }
}

News Guest::take_news() {
  Driver& driver = tenant_.driver();
  const std::set<StreamId> changed = driver.take_changed_streams();
  busy_queues_.insert(changed.begin(), changed.end());
  std::erase_if(busy_queues_, [&](StreamId id) {
    News::Queue& known = queues_.try_emplace(id, News::Queue{id}).first->second;
    const std::uint64_t finished_before = known.finished;
    known.submitted = driver.end_of(id).commands;
    while (known.finished < known.submitted &&
           held_.machine().has_reached({id, known.finished + 1})) {
      ++known.finished;
    }
    if (changed.contains(id) || known.finished != finished_before) {
      news_.queues.push_back(known);
    }
    return known.finished == known.submitted;
  });
  news_.now = driver.now();
  news_.shares_memory = held_.standstills().shares_memory();
  news_.is_watched = tenant_.is_watched();
  if (const ManagedArena* const arena = driver.memory().managed()) {
    news_.managed = arena->extent();
  }
  return std::exchange(news_, {});
}

void Guest::await_end() {
  static_cast<void>(std::exchange(awaited_, nullptr)->has_ended(true));
  is_gone_ = true;
}

void Guest::retire() {
  if (!std::exchange(questions_, nullptr)) {
    return;
  }
  is_gone_ = true;
  held_.processes().leave(process_, *this);
  held_.shared().end_holds_of(process_);
  held_.inherit(tenant_.driver());
  // Commands that are still queued know the file by its number, which no other may get.
  if (tenant_.is_idle()) {
    memory_ = {};
  }
}

template <class T>
T Guest::ask(Question question, const auto& argument, const Descriptor& file) {
  const bool is_sent =
      questions_ && questions_->send(Packet().put(question, take_news(), argument).bytes(), file);
  auto answer = is_sent ? questions_->receive() : std::nullopt;
  return answer ? Packet(std::move(answer->bytes)).take<T>() : T{};
}

CallbackState Guest::run_callback(CallbackId function) {
  return ask<CallbackState>(Question::RunCallback, function);
}

bool Guest::may_act(bool knows_children) { return ask<bool>(Question::MayAct, knows_children); }

void Guest::print(std::string_view text) { news_.printed += is_gone_ ? "" : text; }

void Guest::note_pages(const HostPagesNote& note) {
  if (!is_gone_) {
    news_.pages.push_back(note);
  }
}

Address Guest::name_of(Address pointer) const {
  if (!memory_.is_open()) {
    throw InputError(
        "a process cannot open its /proc/self/mem, through which the machine reaches its memory");
  }
  return in_process(memory_.number(), pointer);
}

void Guest::share(const Allocation& pages, const Descriptor& file) {
  if (!file.is_open() || !ask<bool>(Question::Share, pages, file)) {
    throw OutOfMemory("memory cannot be shared with a process; ulimit -f or -v may forbid that");
  }
}

void Guest::unshare(Address start) { ask<bool>(Question::Unshare, start); }

}  // namespace weft::cuda
