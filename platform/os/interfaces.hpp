#pragma once

#include <string>
#include <vector>

#include "os/ip_socket.hpp"

namespace waymark::os {

struct LocalAddress {
  std::string host;  // IPv6 is in brackets.
  IpAddress ip{};
  IpAddress mask{};  // Of its subnet.
  unsigned interface = 0;
  bool link_local = false;  // IPv6 that means nothing without the interface.
  bool on_lan = false;      // Its interface can multicast, and is no tunnel.
  bool for_guests = false;  // Its interface is a bridge for this machine's containers or virtual machines.

  bool v6() const { return host.starts_with('['); }
  bool shares_subnet(const IpAddress& other) const;
  bool operator==(const LocalAddress&) const = default;
};

// The addresses that are in working order, without loopback. IPv6's temporary ones, which change daily, and
// those on their way out are left out.
std::vector<LocalAddress> local_addresses();

// Whether any interface has this address at present.
bool has_address(const std::string& host);

}  // namespace waymark::os
