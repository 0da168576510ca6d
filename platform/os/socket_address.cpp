#include "os/socket_address.hpp"

#include <netdb.h>

#include <array>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace waymark::os {

std::vector<SocketAddress> find_addresses(const std::string& host, std::uint16_t port, int flags) {
  const std::string bare = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error = ::getaddrinfo(bare.c_str(), std::to_string(port).c_str(), &hints, &first);
      error != 0) {
    throw std::runtime_error("the name " + host + " does not resolve (" + ::gai_strerror(error) + ")");
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(first, ::freeaddrinfo);
  std::vector<SocketAddress> found;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    found.push_back({.size = entry->ai_addrlen});
    std::memcpy(found.back().get(), entry->ai_addr, entry->ai_addrlen);
  }
  return found;
}

SocketAddress numeric_address(const std::string& host, std::uint16_t port) {
  return find_addresses(host, port, AI_NUMERICHOST).front();
}

std::string host_text(const sockaddr& address) {
  const bool v6 = address.sa_family == AF_INET6;
  std::array<char, NI_MAXHOST> text{};
  ::getnameinfo(&address, v6 ? sizeof(sockaddr_in6) : sizeof(sockaddr_in), text.data(), text.size(), nullptr,
                0, NI_NUMERICHOST);
  return v6 ? std::string("[") + text.data() + "]" : text.data();
}

}  // namespace waymark::os
