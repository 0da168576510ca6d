#include "os/tcp_meter.hpp"

#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/epoll.h>

#include <array>
#include <span>

#include "os/socket_address.hpp"

namespace waymark::os {
namespace {

std::uint64_t cookie_of(int socket) { return get_option<std::uint64_t>(socket, SOL_SOCKET, SO_COOKIE); }

std::uint64_t received_by(int socket) {
  return get_option<tcp_info>(socket, IPPROTO_TCP, TCP_INFO).tcpi_bytes_received;
}

}  // namespace

TcpMeter::TcpMeter() : arrivals_(check(::epoll_create1(EPOLL_CLOEXEC), "watch connections")) {}

void TcpMeter::add(int connection) {
  connections_[connection] = {.cookie = cookie_of(connection)};
  // An edge is reported only if the socket is still ready for something, hence EPOLLOUT.
  epoll_event event{.events = EPOLLIN | EPOLLOUT | EPOLLET, .data = {.fd = connection}};
  ::epoll_ctl(arrivals_.get(), EPOLL_CTL_ADD, connection, &event);
}

void TcpMeter::reset(int connection) {
  if (const auto found = connections_.find(connection); found != connections_.end()) {
    found->second.start = received_by(connection);
  }
}

void TcpMeter::enforce(std::uint64_t limit) {
  std::array<epoll_event, 64> events{};
  const int count = ::epoll_wait(arrivals_.get(), events.data(), events.size(), 0);
  for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
    const int connection = event.data.fd;
    const auto found = connections_.find(connection);
    if (found == connections_.end()) {
      ::epoll_ctl(arrivals_.get(), EPOLL_CTL_DEL, connection, nullptr);
    } else if (received_by(connection) > found->second.start + limit) {
      cut(connection);
    }
  }
}

void TcpMeter::cut(int connection) const {
  const auto found = connections_.find(connection);
  const Descriptor held(::fcntl(connection, F_DUPFD_CLOEXEC, 0));
  if (held && found != connections_.end() && cookie_of(held.get()) == found->second.cookie) {
    ::shutdown(held.get(), SHUT_RDWR);
  }
}

}  // namespace waymark::os
