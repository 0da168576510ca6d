#include "network/addresses.hpp"

#include "fetch/global_address.hpp"
#include "os/lookup.hpp"
#include "pool/content.hpp"

namespace waymark {
namespace {

Span span_of_name(std::string_view name) {
  if (name == "localhost" || name.ends_with(".localhost")) return Span::machine;
  constexpr std::array kLocalZones{".home.arpa", ".internal", ".lan", ".local"};
  const bool local = name.find('.') == std::string_view::npos ||
                     std::ranges::any_of(kLocalZones, [&](const char* zone) { return name.ends_with(zone); });
  return local ? Span::lan : Span::internet;
}

}  // namespace

Span span_of(const Address& address) {
  const std::optional<os::IpAddress> ip = os::ip_of_host(address.host);
  if (!ip) return span_of_name(address.host);
  const bool v4 =
      std::ranges::equal(std::span(*ip).first(12), std::array{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255});
  if (is_global(*ip)) return v4 ? Span::internet : Span::ipv6;
  if (v4 ? (*ip)[12] == 127 : ip == os::parse_ip_address("::1")) return Span::machine;
  return v4 && (*ip)[12] == 100 ? Span::carrier : Span::lan;
}

Span span_of(std::span<const Address> addresses) {
  Span widest = Span::machine;
  for (const Address& address : addresses) widest = std::max(widest, span_of(address));
  return widest;
}

bool is_private(const Address& address) {
  const Span span = span_of(address);
  return os::ip_of_host(address.host) && (span == Span::lan || span == Span::carrier);
}

std::vector<Address> choose_addresses(const Address& listen, std::vector<os::LocalAddress> local) {
  std::erase_if(local, [&](const os::LocalAddress& one) {
    return one.link_local || (one.v6() && listen.host == "0.0.0.0");
  });
  // The order rests on the addresses alone, so that the same ones never make a new card.
  std::ranges::sort(local, {}, [](const os::LocalAddress& one) {
    return std::tuple(one.for_guests, !is_global(one.ip), one.ip);
  });
  std::array<std::vector<Address>, 2> families;
  for (const os::LocalAddress& one : local) {
    std::vector<Address>& family = families.at(one.v6() ? 1 : 0);
    if (Address address{one.host, listen.port}; std::ranges::count(family, address) == 0)
      family.push_back(address);
  }
  auto& [v4, v6] = families;
  while (v4.size() + v6.size() > kMaxAddresses) (v4.size() > v6.size() ? v4 : v6).pop_back();
  v4.insert(v4.end(), v6.begin(), v6.end());
  return v4;
}

}  // namespace waymark
