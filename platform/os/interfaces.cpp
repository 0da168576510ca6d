#include "os/interfaces.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <array>
#include <memory>
#include <stdexcept>

#include "os/descriptor.hpp"

namespace waymark::os {
namespace {

std::string ipv4_text(const sockaddr* address) {
  std::array<char, INET_ADDRSTRLEN> text{};
  return ::inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(address)->sin_addr, text.data(),
                     text.size());
}

}  // namespace

std::vector<std::string> interface_addresses() {
  ifaddrs* first = nullptr;
  check(::getifaddrs(&first), "list the network interfaces");
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, ::freeifaddrs);
  std::vector<std::string> v4;
  std::vector<std::string> v6;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
      continue;
    if (entry->ifa_addr->sa_family == AF_INET) {
      v4.push_back(ipv4_text(entry->ifa_addr));
    } else if (entry->ifa_addr->sa_family == AF_INET6) {
      const in6_addr& address = reinterpret_cast<const sockaddr_in6*>(entry->ifa_addr)->sin6_addr;
      if (IN6_IS_ADDR_LINKLOCAL(&address)) continue;
      std::array<char, INET6_ADDRSTRLEN> text{};
      v6.push_back(std::string("[") + ::inet_ntop(AF_INET6, &address, text.data(), text.size()) + "]");
    }
  }
  v4.insert(v4.end(), v6.begin(), v6.end());
  return v4;
}

std::string resolve_ipv4(const std::string& host) {
  const addrinfo hints{.ai_family = AF_INET};
  addrinfo* first = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), nullptr, &hints, &first); error != 0) {
    throw std::runtime_error("cannot look up " + host + ": " + ::gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(first, ::freeaddrinfo);
  return ipv4_text(first->ai_addr);
}

}  // namespace waymark::os
