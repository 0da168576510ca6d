// Between hosts as text and the system's socket addresses. For this folder alone.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <vector>

namespace waymark::os {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
};

// `flags` are getaddrinfo's. Throws if there is none.
std::vector<SocketAddress> find_addresses(const std::string& host, std::uint16_t port, int flags);
// Never blocks. Throws if `host` is a name.
SocketAddress numeric_address(const std::string& host, std::uint16_t port);

// IPv6 is in brackets, with its interface if it is link-local.
std::string host_text(const sockaddr& address);

template <class Value>
int set_option(int socket, int level, int name, const Value& value) {
  return ::setsockopt(socket, level, name, &value, sizeof value);
}

template <class Value>
Value get_option(int socket, int level, int name) {
  Value value{};
  socklen_t size = sizeof value;
  ::getsockopt(socket, level, name, &value, &size);
  return value;
}

}  // namespace waymark::os
