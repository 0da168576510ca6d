// Where a member can be dialled, and from how far away.
#pragma once

#include <span>

#include "os/interfaces.hpp"
#include "text/address.hpp"

namespace waymark {

// Judged by its looks alone, from near to far.
enum class Span : std::uint8_t {
  machine,
  lan,      // Or a VPN.
  carrier,  // 100.64.0.0/10: behind a provider's NAT, or in a mesh VPN.
  ipv6,     // Global, for those who have IPv6.
  internet,
};

Span span_of(const Address& address);
// The widest; `machine` if there is none.
Span span_of(std::span<const Address> addresses);

// Whether it is a private address, and so one that the next lease may change.
bool is_private(const Address& address);

// What a card names for a wildcard listener: the most useful of this machine's addresses.
std::vector<Address> choose_addresses(const Address& listen, std::vector<os::LocalAddress> local);

}  // namespace waymark
