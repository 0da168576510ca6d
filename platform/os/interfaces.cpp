#include "os/interfaces.hpp"

#include <ifaddrs.h>
#include <linux/if_addr.h>
#include <net/if.h>
#include <netinet/in.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <memory>
#include <set>

#include "os/descriptor.hpp"
#include "os/socket_address.hpp"

namespace waymark::os {
namespace {

// getifaddrs does not give these flags.
std::set<IpAddress> passing_ipv6_addresses() {
  constexpr unsigned kPassing = IFA_F_TEMPORARY | IFA_F_DEPRECATED | IFA_F_TENTATIVE | IFA_F_DADFAILED;
  std::set<IpAddress> passing;
  std::ifstream table("/proc/self/net/if_inet6");
  std::string digits;
  std::string unused;
  for (unsigned flags = 0; table >> digits >> unused >> unused >> unused >> std::hex >> flags >> unused;) {
    IpAddress ip{};
    if ((flags & kPassing) == 0 || digits.size() != 2 * ip.size()) continue;
    for (std::size_t at = 0; at < ip.size(); ++at)
      std::from_chars(&digits[2 * at], &digits[2 * at + 2], ip[at], 16);
    passing.insert(ip);
  }
  return passing;
}

bool is_for_guests(std::string_view interface) {
  constexpr std::array kPrefixes{"br-",    "cni",     "docker", "lxcbr", "lxdbr",
                                 "podman", "vboxnet", "virbr",  "vmnet"};
  return std::ranges::any_of(kPrefixes, [&](const char* prefix) { return interface.starts_with(prefix); });
}

LocalAddress describe(const ifaddrs& entry, const IpAddress& ip) {
  LocalAddress address{.host = host_text(*entry.ifa_addr),
                       .ip = ip,
                       .interface = ::if_nametoindex(entry.ifa_name),
                       .link_local = ip[0] == 0xfe && (ip[1] & 0xc0) == 0x80,
                       .on_lan = (entry.ifa_flags & (IFF_MULTICAST | IFF_POINTOPOINT)) == IFF_MULTICAST,
                       .for_guests = is_for_guests(entry.ifa_name)};
  // An IPv6 link has 64 bits, though DHCPv6 hands out its addresses with 128.
  if (!address.v6() && entry.ifa_netmask != nullptr)
    address.mask = ip_address_of(*entry.ifa_netmask).value_or(ip);
  std::fill_n(address.mask.begin(), 8, 0xff);
  return address;
}

}  // namespace

bool LocalAddress::shares_subnet(const IpAddress& other) const {
  for (std::size_t at = 0; at < ip.size(); ++at) {
    if (((ip[at] ^ other[at]) & mask[at]) != 0) return false;
  }
  return true;
}

std::vector<LocalAddress> local_addresses() {
  ifaddrs* first = nullptr;
  check(::getifaddrs(&first), "list the network interfaces");
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, ::freeifaddrs);
  const std::set<IpAddress> passing = passing_ipv6_addresses();
  std::vector<LocalAddress> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
      continue;
    const std::optional<IpAddress> ip = ip_address_of(*entry->ifa_addr);
    if (ip && !passing.contains(*ip)) addresses.push_back(describe(*entry, *ip));
  }
  return addresses;
}

bool has_address(const std::string& host) {
  const SocketAddress address = numeric_address(host, 0);
  const Descriptor socket(open_socket(address.storage.ss_family, SOCK_DGRAM, 0));
  return socket && ::bind(socket.get(), address.get(), address.size) == 0;
}

}  // namespace waymark::os
