#include "tools/cuda/launcher/door.h"

#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>

#include <cstring>

#include "sim/os/process_tree.h"
#include "tools/cuda/launcher/exchange_names.h"

namespace weft::cuda::launcher {
namespace {

struct Answer {
  pid_t program;
  int is_to_hold_machine;
};

bool tell(const Channel& visitor, const Answer& answer) {
  return visitor.send({reinterpret_cast<const char*>(&answer), sizeof(answer)});
}

}  // namespace

void stay_awake_for(const Channel& channel) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{1};
  while (!channel.is_ready() && std::chrono::steady_clock::now() < end) {
    ::sched_yield();
  }
}

Admission knock(const Path& exchange) {
  Channel channel = Channel::connect_to(exchange);
  stay_awake_for(channel);
  const auto message = channel.receive();
  if (!message) {
    throw InputError("the run is over, or its machine could not be started");
  }
  Answer answer{};
  std::memcpy(&answer, message->bytes.data(), sizeof(answer));
  return {answer.is_to_hold_machine != 0, answer.program, std::move(channel)};
}

Door::Door(Path exchange, Path machine_program)
    : exchange_(std::move(exchange)),
      machine_program_(std::move(machine_program)),
      listener_(Channel::listen_in(exchange_)) {
  OutputFile time(exchange_ / kTimeFile);
  time.write(std::string(kTimeFileBytes, '\0'));
  time.commit();
}

void Door::open(pid_t program) {
  thread_ = std::thread([this, program] { answer_all(program); });
}

std::vector<rusage> Door::close() {
  is_closing_ = true;
  ::shutdown(listener_.number(), SHUT_RDWR);
  if (thread_.joinable()) {
    thread_.join();
  }
  return used_;
}

// A child ends with the thread that has started it, so this one also waits for them.
void Door::answer_all(pid_t program) {
  constexpr int kMillisecondsBetweenLooks = 50;
  while (!is_closing_) {
    pollfd watched{listener_.number(), POLLIN, 0};
    const bool has_knock =
        ::poll(&watched, 1, awaits_machine_ ? kMillisecondsBetweenLooks : -1) > 0;
    try {
      if (auto visitor = has_knock ? Channel::accept(listener_) : std::nullopt) {
        answer(std::move(*visitor), program);
      } else if (awaits_machine_ && machines_.back().poll()) {
        throw InputError("the machine's process has ended at its start");
      }
    } catch (const Error& error) {
      fmt::print(stderr, "weftsim: {}\n", error.what());
      awaits_machine_ = false;
      waiting_.clear();
    }
  }
  holder_.reset();
  waiting_.clear();
  if (awaits_machine_) {
    machines_.pop_back();
  }
  for (ChildProcess& machine : machines_) {
    machine.wait(&used_.emplace_back());
  }
}

void Door::answer(Channel visitor, pid_t program) {
  if (holder_ && holder_->has_ended()) {
    holder_.reset();
  }
  const pid_t process = visitor.peer();
  if (awaits_machine_ ? process == machines_.back().id() : !holder_ && process == program) {
    tell(visitor, {program, 1});
    holder_.emplace(std::move(visitor));
    awaits_machine_ = false;
  } else {
    waiting_.push_back(std::move(visitor));
  }
  if (holder_) {
    for (const Channel& guest : std::exchange(waiting_, {})) {
      if (tell(guest, {program, 0})) {
        holder_->send({}, guest.socket());
      }
    }
  } else if (!awaits_machine_) {
    start_machine_for(process);
  }
}

// It finds tools and caches as the visitor would.
void Door::start_machine_for(pid_t visitor) {
  ChildProcess::Setup setup{machine_program_,
                            {machine_program_.filename()},
                            fmt::format("/proc/{}/cwd", visitor),
                            environment_of(visitor)};
  std::erase_if(setup.environment, [](const std::string& entry) {
    return entry.starts_with("LD_") || entry.starts_with(kExchangeVariable);
  });
  setup.environment.push_back(fmt::format("{}={}", kExchangeVariable, exchange_.string()));
  setup.leads_group = true;
  machines_.emplace_back(setup);
  awaits_machine_ = true;
}

}  // namespace weft::cuda::launcher
