#pragma once

#include <array>
#include <cstdint>
#include <optional>

struct sockaddr;

namespace waymark::os {

// IPv6, with IPv4 in its mapped form, ::ffff:a.b.c.d.
using IpAddress = std::array<std::uint8_t, 16>;

// Empty for other families.
std::optional<IpAddress> ip_address_of(const sockaddr& address);
std::optional<IpAddress> parse_ip_address(const char* text);

// A socket that no child process inherits, or -1.
int open_socket(int family, int type, int protocol);

}  // namespace waymark::os
