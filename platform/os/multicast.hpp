#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"
#include "os/interfaces.hpp"

namespace waymark::os {

// UDP to and from one group on one interface, which no router passes on. Any number of processes may have
// one. Nothing blocks.
class Multicast {
 public:
  struct Datagram {
    std::string host;  // The sender's.
    IpAddress ip{};
    std::string bytes;
  };

  // Sends from the address `from`, which has the group's family. Throws if it cannot join.
  Multicast(const std::string& group, std::uint16_t port, LocalAddress from);

  int get() const { return socket_.get(); }
  const LocalAddress& from() const { return from_; }

  // A failure is one more way for a datagram to be lost.
  void send(std::string_view bytes) const;
  // Cut to `max_bytes`.
  std::optional<Datagram> receive(std::size_t max_bytes) const;

 private:
  std::string group_;
  std::uint16_t port_;
  LocalAddress from_;
  Descriptor socket_;
};

}  // namespace waymark::os
