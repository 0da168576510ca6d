#include "os/tcp_probe.hpp"

#include <poll.h>

#include <cerrno>

#include "os/ip_socket.hpp"
#include "os/socket_address.hpp"

namespace waymark::os {

TcpProbe::TcpProbe(const std::string& host, std::uint16_t port, Until until) : until_(until) {
  const SocketAddress address = numeric_address(host, port);
  socket_ = Descriptor(open_socket(address.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK, 0));
  if (!socket_ || (::connect(socket_.get(), address.get(), address.size) < 0 && errno != EINPROGRESS)) {
    result_.emplace(errno, std::generic_category());
  }
}

std::optional<std::error_code> TcpProbe::result() {
  pollfd item{.fd = socket_.get(), .events = static_cast<short>(until_ == Until::greeted ? POLLIN : POLLOUT)};
  if (result_ || ::poll(&item, 1, 0) <= 0) return result_;
  int error = get_option<int>(socket_.get(), SOL_SOCKET, SO_ERROR);
  if (char first = 0; error == 0 && until_ == Until::greeted && ::recv(socket_.get(), &first, 1, 0) <= 0)
    error = ECONNRESET;
  result_.emplace(error, std::generic_category());
  return result_;
}

}  // namespace waymark::os
