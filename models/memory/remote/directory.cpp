#include "models/memory/remote/directory.h"

#include <bit>
#include <cstring>

#include "sim/core/schema.h"

namespace weft {
namespace {

constexpr SourceId kFromDirectory{0};
constexpr SourceId kFromOthers{1};

}  // namespace

void Directory::Params::describe(Schema& schema) {
  schema.number("entries", entries, {1, 1U << 22},
                "Of each GPU's directory, rounded up to whole sets");
  schema.number("ways", ways, {1, 1024}, "Entries in a set");
  schema.number("lines", lines, {1, 32},
                "Neighbouring lines that share an entry, and are invalidated together");
}

void Directory::Params::validate() const {
  if (!std::has_single_bit(lines)) {
    throw SettingError("lines", "use a power of two, such as 4");
  }
}

Directory::Directory(const ModuleName& name, ClockDomain& domain, const Params& params,
                     Crossbar& crossbar, std::function<void(const Allocation&)> drop_copies)
    : Clocked(name, domain, Role::Relay),
      fabric("fabric",
             [this](Payload& payload, Leg leg, Time delay) {
               agenda_.after(delay, kFromOthers, [this, &payload, leg] { take(payload, leg); });
             }),
      params_(params),
      crossbar_(crossbar),
      drop_copies_(std::move(drop_copies)) {}

Cycles Directory::advance(Cycles end) {
  while (true) {
    const Cycles next =
        std::min({requests.next_arrival(), replies.next_arrival(), answers_.next_arrival()});
    if (next >= end) {
      return next;
    }
    cycle_ = next;
    if (requests.next_arrival() == next) {
      MemoryRequest& request = *requests.pop();
      ledger().turn_to(request.account);
      request.is_read() || request.is_wait() ? note_read(request) : note_write(request);
      crossbar_.slices[static_cast<int>(crossbar_.slice_of(request))]->receive(
          next, request.requester, &request);
    } else if (replies.next_arrival() == next) {
      MemoryRequest& reply = *replies.pop();
      const auto round = rounds_.find(group_of(reply.line));
      round != rounds_.end() ? round->second.writes.push_back(&reply) : pass_on(reply);
    } else {
      note_answer(answers_.pop());
    }
  }
}

Directory::Group Directory::group_of(Address line) const {
  return static_cast<Group>(line_number(line) / params_.lines);
}

void Directory::note_read(const MemoryRequest& read) {
  if (!read.sharer) {
    return;
  }
  if (sharers_.empty()) {
    tags_.reset(divide_up(params_.entries, params_.ways), params_.ways);
    sharers_.resize(tags_.slots());
  }
  const auto [slot, place, hit, replaced] =
      tags_.use(static_cast<std::uint64_t>(group_of(read.line)));
  if (!hit && !sharers_[slot].empty()) {
    evictions_.add();
    invalidate(static_cast<Group>(replaced), std::exchange(sharers_[slot], {}));
  }
  sharers_[slot].add(read.sharer);
}

void Directory::note_write(MemoryRequest& write) {
  const Group group = group_of(write.line);
  if (const auto slot =
          sharers_.empty() ? std::nullopt : tags_.find(static_cast<std::uint64_t>(group))) {
    // The writer's own copy was dropped as the write went by.
    const Places others = sharers_[*slot] - Places::only(write.sharer);
    sharers_[*slot] = sharers_[*slot] - others;
    invalidate(group, others);
  }
  write.awaits_invalidations = rounds_.contains(group);
}

void Directory::invalidate(Group group, const Places& sharers) {
  sharers.for_each([&](Location sharer) {
    sent_.add();
    ++rounds_[group].unanswered;
    agenda_.at(end_of(cycle_), kFromDirectory, [this, group, sharer] {
      Invalidation& message = invalidations_.take();
      message.group = group;
      prepare(message, tlm::TLM_IGNORE_COMMAND, window_of(sharer.value()) + kPort,
              std::as_writable_bytes(std::span{&message.group, 1}));
      fabric.send(message, Leg::Request);
    });
  });
}

void Directory::take(Payload& payload, Leg leg) {
  Group group{};
  std::memcpy(&group, payload.get_data_ptr(), sizeof(group));
  if (leg == Leg::Request) {
    drop_copies_({line_address(static_cast<std::uint64_t>(group) * params_.lines),
                  Bytes{kLineBytes} * params_.lines});
    fabric.answer(payload);
  } else {
    invalidations_.give_back(static_cast<Invalidation&>(payload));
    answers_.receive(domain().current_cycle() + crossbar_.latency(), SourceId{}, group);
  }
}

void Directory::note_answer(Group group) {
  if (Round& round = rounds_.at(group); --round.unanswered == 0) {
    for (MemoryRequest* write : round.writes) {
      pass_on(*write);
    }
    rounds_.erase(group);
  }
}

void Directory::pass_on(MemoryRequest& reply) {
  reply.awaits_invalidations = false;
  crossbar_.taker_of(reply).receive(cycle_, SourceId{}, &reply);
}

}  // namespace weft
