#include "os/multicast.hpp"

#include <netinet/in.h>

#include "os/socket_address.hpp"

namespace waymark::os {
namespace {

SocketAddress group_on(const std::string& group, std::uint16_t port, const LocalAddress& from) {
  SocketAddress address = numeric_address(group, port);
  if (from.v6()) reinterpret_cast<sockaddr_in6&>(address.storage).sin6_scope_id = from.interface;
  return address;
}

Descriptor datagram_socket(const LocalAddress& from) {
  return Descriptor(open_socket(from.v6() ? AF_INET6 : AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0));
}

}  // namespace

Multicast::Multicast(const std::string& group, std::uint16_t port, LocalAddress from)
    : group_(group), port_(port), from_(std::move(from)), socket_(datagram_socket(from_)) {
  const std::string action = "join the multicast group " + group;
  const SocketAddress address = group_on(group, port, from_);
  check(set_option(check(socket_.get(), action), SOL_SOCKET, SO_REUSEADDR, 1), action);
  // Bound to the group, it hears no unicast. The scope keeps IPv6 to one interface, and this option IPv4.
  if (!from_.v6()) check(set_option(socket_.get(), IPPROTO_IP, IP_MULTICAST_ALL, 0), action);
  check(::bind(socket_.get(), address.get(), address.size), action);
  const group_req request{.gr_interface = from_.interface, .gr_group = address.storage};
  check(set_option(socket_.get(), from_.v6() ? IPPROTO_IPV6 : IPPROTO_IP, MCAST_JOIN_GROUP, request), action);
}

void Multicast::send(std::string_view bytes) const {
  const Descriptor socket = datagram_socket(from_);
  const SocketAddress source = numeric_address(from_.host, 0);
  const SocketAddress group = group_on(group_, port_, from_);
  if (!socket || ::bind(socket.get(), source.get(), source.size) < 0) return;
  if (!from_.v6()) {
    set_option(socket.get(), IPPROTO_IP, IP_MULTICAST_IF,
               ip_mreqn{.imr_ifindex = static_cast<int>(from_.interface)});
  }
  ::sendto(socket.get(), bytes.data(), bytes.size(), 0, group.get(), group.size);
}

std::optional<Multicast::Datagram> Multicast::receive(std::size_t max_bytes) const {
  std::string bytes(max_bytes, '\0');
  SocketAddress sender;
  const ssize_t size = ::recvfrom(socket_.get(), bytes.data(), bytes.size(), 0, sender.get(), &sender.size);
  if (size < 0) return std::nullopt;
  bytes.resize(size);
  return Datagram{host_text(*sender.get()), ip_address_of(*sender.get()).value_or(IpAddress()),
                  std::move(bytes)};
}

}  // namespace waymark::os
