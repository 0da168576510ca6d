#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace waymark {

// Where a member listens. Addresses come from other members, so nothing but a host and a port is let through
// to ZeroMQ, whose endpoints can say much more.
struct Address {
  std::string host;  // A name, IPv4, IPv6 in brackets, or "*" for every interface.
  std::uint16_t port = 0;

  std::string text() const { return host + ':' + std::to_string(port); }
  bool wildcard() const { return host == "*" || host == "0.0.0.0" || host == "[::]"; }
  bool dialable() const { return !wildcard() && port != 0; }
  bool operator==(const Address&) const = default;
};

// HOST:PORT, or :PORT for every interface.
std::optional<Address> parse_address(std::string_view text);

}  // namespace waymark
