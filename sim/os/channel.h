#pragma once

#include <optional>
#include <string>

#include "sim/core/files.h"
#include "sim/os/descriptor.h"

namespace weft {

/// One end of a connection between two processes of this computer, which carries whole messages.
///
/// The child of a fork does not keep it, so the other end sees the connection end with this
/// process.
class Channel {
 public:
  struct Message {
    std::string bytes;
    Descriptor file{};  ///< If one was sent along.
  };

  explicit Channel(Descriptor socket);
  ~Channel();
  Channel(Channel&& other) noexcept = default;
  Channel& operator=(Channel&& other) noexcept = default;

  /// Makes a socket in the folder, whose path may have any length. Throws InputError.
  static Descriptor listen_in(const Path& folder);
  /// None for a process of another user's.
  static std::optional<Channel> accept(const Descriptor& listener);
  /// Throws InputError.
  static Channel connect_to(const Path& folder);

  [[nodiscard]] const Descriptor& socket() const { return socket_; }
  /// The process that has connected.
  [[nodiscard]] pid_t peer() const;

  /// False if the connection has ended.
  bool send(std::string_view bytes,
            const Descriptor& file = {}) const;  // NOLINT(modernize-use-nodiscard)
  /// Waits for one. None if the connection has ended.
  [[nodiscard]] std::optional<Message> receive() const;

  /// Whether `receive` would not wait, or with `waits` that has become so.
  [[nodiscard]] bool is_ready(bool waits = false) const;
  /// The same for the connection's end alone.
  [[nodiscard]] bool has_ended(bool waits = false) const;
  /// Wakes all who wait for it, on both sides.
  void end() const;

 private:
  Descriptor socket_;
};

}  // namespace weft
