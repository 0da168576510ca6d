#pragma once

#include "os/ip_socket.hpp"

namespace waymark {

// Whether an address is one host's on the public internet, after IANA's registries of special-purpose
// addresses. An IPv6 address that stands for an IPv4 one is judged as that.
bool is_global(const os::IpAddress& address);

}  // namespace waymark
