#include "sim/os/channel.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstring>
#include <mutex>
#include <set>

#include "sim/core/error.h"

namespace weft {
namespace {

/// Never destroyed, since a channel may outlive the program's destructors.
class OpenChannels {
 public:
  static OpenChannels& of_process() {
    static auto* const all = [] {
      ::pthread_atfork([] { of_process().mutex_.lock(); }, [] { of_process().mutex_.unlock(); },
                       [] { of_process().cut_all(); });
      return new OpenChannels;
    }();
    return *all;
  }

  void note(int number, bool is_open) {
    const std::scoped_lock lock(mutex_);
    is_open ? static_cast<void>(numbers_.insert(number))
            : static_cast<void>(numbers_.erase(number));
  }

 private:
  // The numbers stay taken, for the objects that still have them.
  void cut_all() {
    const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
    for (const int number : numbers_) {
      ::dup3(nothing.number(), number, O_CLOEXEC);
    }
    mutex_.unlock();
  }

  std::mutex mutex_;
  std::set<int> numbers_;
};

/// `use` is bind or connect. An address has room for only 107 bytes, so it names the open folder.
Descriptor socket_in(const Path& folder, auto use) {
  const Descriptor opened(::open(folder.c_str(), O_PATH | O_CLOEXEC));
  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{AF_UNIX, {}};
  fmt::format_to(address.sun_path, "/proc/self/fd/{}/door", opened.number());
  if (use(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) {
    throw InputError(
        fmt::format("cannot use a socket in {}: {}", folder.string(), std::strerror(errno)));
  }
  return socket;
}

ucred credentials_of(const Descriptor& socket) {
  ucred peer{0, ~uid_t{0}, 0};
  socklen_t size = sizeof(peer);
  ::getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer;
}

bool has_event(const Descriptor& socket, short events, bool waits) {  // NOLINT(google-runtime-int)
  pollfd watched{socket.number(), events, 0};
  while (::poll(&watched, 1, waits ? -1 : 0) < 0 && errno == EINTR) {
  }
  return watched.revents != 0;
}

struct alignas(cmsghdr) FileSlot {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

/// A file comes with the first of the bytes.
bool receive_all(const Descriptor& socket, std::span<char> bytes, Descriptor& file) {
  while (!bytes.empty()) {
    FileSlot slot;
    iovec part{bytes.data(), bytes.size()};
    msghdr header{nullptr, 0, &part, 1, &slot, sizeof(slot), 0};
    const ssize_t count = ::recvmsg(socket.number(), &header, MSG_CMSG_CLOEXEC);
    if (count == 0 || (count < 0 && errno != EINTR)) {
      return false;
    }
    if (const cmsghdr* control = CMSG_FIRSTHDR(&header); count > 0 && control != nullptr) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(control), sizeof(number));
      file = Descriptor(number);
    }
    bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  return true;
}

}  // namespace

Channel::Channel(Descriptor socket) : socket_(std::move(socket)) {
  OpenChannels::of_process().note(socket_.number(), true);
}

Channel::~Channel() { OpenChannels::of_process().note(socket_.number(), false); }

Descriptor Channel::listen_in(const Path& folder) {
  Descriptor listener = socket_in(folder, ::bind);
  ::listen(listener.number(), SOMAXCONN);
  return listener;
}

std::optional<Channel> Channel::accept(const Descriptor& listener) {
  Descriptor socket(::accept4(listener.number(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!socket.is_open() || credentials_of(socket).uid != ::geteuid()) {
    return std::nullopt;
  }
  return Channel(std::move(socket));
}

Channel Channel::connect_to(const Path& folder) { return Channel(socket_in(folder, ::connect)); }

pid_t Channel::peer() const { return credentials_of(socket_).pid; }

bool Channel::send(std::string_view bytes, const Descriptor& file) const {
  const std::uint64_t size = bytes.size();
  std::string whole(reinterpret_cast<const char*>(&size), sizeof(size));
  whole += bytes;
  for (std::size_t done = 0; done < whole.size();) {
    FileSlot slot;
    iovec part{&whole[done], whole.size() - done};
    msghdr header{nullptr, 0, &part, 1, nullptr, 0, 0};
    if (done == 0 && file.is_open()) {
      header.msg_control = &slot;
      header.msg_controllen = sizeof(slot);
      auto* control = reinterpret_cast<cmsghdr*>(&slot);
      control->cmsg_len = CMSG_LEN(sizeof(int));
      control->cmsg_level = SOL_SOCKET;
      control->cmsg_type = SCM_RIGHTS;
      const int number = file.number();
      std::memcpy(CMSG_DATA(control), &number, sizeof(number));
    }
    const ssize_t count = ::sendmsg(socket_.number(), &header, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) {
      return false;
    }
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  return true;
}

std::optional<Channel::Message> Channel::receive() const {
  Message message;
  std::uint64_t size = 0;
  if (!receive_all(socket_, {reinterpret_cast<char*>(&size), sizeof(size)}, message.file)) {
    return std::nullopt;
  }
  message.bytes.resize(size);
  return receive_all(socket_, message.bytes, message.file) ? std::optional{std::move(message)}
                                                           : std::nullopt;
}

bool Channel::is_ready(bool waits) const { return has_event(socket_, POLLIN, waits); }

bool Channel::has_ended(bool waits) const { return has_event(socket_, POLLRDHUP, waits); }

void Channel::end() const { ::shutdown(socket_.number(), SHUT_RDWR); }

}  // namespace weft
