// What a guest, a process that uses another's machine, and the holder of that machine tell each
// other.
//
// A guest has one channel on which it is asked questions, and a lane for each of its calls that are
// under way at once. Each begins with a Hello.
#pragma once

#include "tools/cuda/core/link/packet.h"
#include "tools/cuda/core/machine/tenant.h"

namespace weft::cuda {

/// The first comes with the process's /proc/self/mem. Either is answered with an empty message.
enum class Hello : std::uint8_t { Process, Lane };

/// Followed by the arguments.
struct Request {
  unsigned service;
  Turns::Purpose purpose;
  bool is_of_program;  ///< Otherwise the guest's watcher makes it.
};

/// All but the first are followed by News, and then by what they say.
enum class Reply : std::uint8_t {
  Blocked,  ///< The guest's other threads may make calls meanwhile. Another reply follows.
  Done,     ///< The result.
  OutOfMemory,
  Halted,  ///< The fields of a MachineHalted.
  Stopped  ///< The exit status.
};

/// Each is followed by News and its arguments, and has an answer.
enum class Question : std::uint8_t { RunCallback, MayAct, Share, Unshare };

/// What has happened since a guest last heard, so that it can answer most questions itself.
struct News {
  struct Queue {
    StreamId id;
    std::uint64_t submitted = 0;
    std::uint64_t finished = 0;
  };

  Time now;
  bool shares_memory = false;
  bool is_watched = false;
  Allocation managed{};  ///< The arena, once there is one.
  std::vector<Queue> queues{};
  std::vector<HostPagesNote> pages{};
  std::string printed{};
};

inline auto fields_of(News& all) {
  auto& [now, shares_memory, is_watched, managed, queues, pages, printed] = all;
  return std::tie(now, shares_memory, is_watched, managed, queues, pages, printed);
}

/// Takes a call's arguments, makes it, and puts its result.
using Service = void (*)(Tenant&, Packet& request, Packet& result);
/// They have the same numbers in all processes, which load the same library.
std::vector<Service>& services();

/// A member function of a Tenant, or of something that it leads to, as a Service.
template <auto Method, class Result, class Owner, class... Parameters>
struct ServiceOf {
  using ResultType = Result;

  static Result call(Tenant& tenant, auto&&... arguments) {
    return (owner_in(tenant).*Method)(std::forward<decltype(arguments)>(arguments)...);
  }
  static void put_arguments(Packet& request, const std::remove_cvref_t<Parameters>&... arguments) {
    request.put(arguments...);
  }

  static void serve(Tenant& tenant, [[maybe_unused]] Packet& request, Packet& result) {
    // Braces keep the order.
    std::tuple<typename Kept<std::remove_cvref_t<Parameters>>::Type...> arguments{
        request.take<typename Kept<std::remove_cvref_t<Parameters>>::Type>()...};
    const auto make_call = [&](auto&... all) { return call(tenant, std::move(all)...); };
    if constexpr (std::is_void_v<Result>) {
      std::apply(make_call, arguments);
    } else {
      result.put(std::apply(make_call, arguments));
    }
  }
  static inline const unsigned number = [] {
    services().push_back(serve);
    return static_cast<unsigned>(services().size() - 1);
  }();

 private:
  static auto& owner_in(Tenant& tenant) {
    if constexpr (std::is_same_v<Owner, Driver>) {
      return tenant.driver();
    } else if constexpr (std::is_same_v<Owner, AllocationTable>) {
      return tenant.driver().memory();
    } else if constexpr (std::is_same_v<Owner, Machine>) {
      return tenant.held().machine();
    } else if constexpr (std::is_same_v<Owner, SharedObjects>) {
      return tenant.held().shared();
    } else {
      return tenant;
    }
  }
};

template <auto Method, class Result, class Owner, class... Parameters>
ServiceOf<Method, Result, Owner, Parameters...> service_with(Result (Owner::*)(Parameters...));
template <auto Method, class Result, class Owner, class... Parameters>
ServiceOf<Method, Result, Owner, Parameters...> service_with(Result (Owner::*)(Parameters...)
                                                                 const);

template <auto Method>
using ServiceFor = decltype(service_with<Method>(Method));

}  // namespace weft::cuda
