#pragma once

#include <string>
#include <vector>

namespace waymark::os {

// This machine's IPv4 and then IPv6 addresses, without loopback and link-local ones. IPv6 is in brackets.
std::vector<std::string> interface_addresses();

// The IPv4 address of a host name. Throws if it has none.
std::string resolve_ipv4(const std::string& host);

}  // namespace waymark::os
