#include "os/ip_socket.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>

namespace waymark::os {
namespace {

IpAddress mapped(const in_addr& v4) {
  IpAddress address{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  std::memcpy(&address[12], &v4, sizeof v4);
  return address;
}

}  // namespace

std::optional<IpAddress> ip_address_of(const sockaddr& address) {
  if (address.sa_family == AF_INET) return mapped(reinterpret_cast<const sockaddr_in&>(address).sin_addr);
  if (address.sa_family != AF_INET6) return std::nullopt;
  return std::to_array(reinterpret_cast<const sockaddr_in6&>(address).sin6_addr.s6_addr);
}

std::optional<IpAddress> parse_ip_address(const char* text) {
  if (in_addr v4{}; ::inet_pton(AF_INET, text, &v4) == 1) return mapped(v4);
  if (IpAddress v6{}; ::inet_pton(AF_INET6, text, v6.data()) == 1) return v6;
  return std::nullopt;
}

int open_socket(int family, int type, int protocol) {
  return ::socket(family, type | SOCK_CLOEXEC, protocol);
}

}  // namespace waymark::os
