#include "os/streams.hpp"

#include <sys/socket.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace waymark::os {
namespace {

using Pair = std::array<int, 2>;

// Descriptors travel with one byte of data.
struct Parcel {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Pair))> control{};
  msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

void lend_standard_streams(const Descriptor& socket) {
  Parcel parcel;
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  header->cmsg_len = CMSG_LEN(sizeof(Pair));
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), Pair{kStandardInput, kStandardOutput}.data(), sizeof(Pair));
  check(static_cast<int>(::sendmsg(socket.get(), &parcel.message, 0)), "reach the agent");
}

std::optional<Streams> borrow_streams(const Descriptor& socket) {
  Parcel parcel;
  if (::recvmsg(socket.get(), &parcel.message, MSG_PEEK | MSG_CMSG_CLOEXEC) <= 0) return std::nullopt;
  const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  Pair received{-1, -1};
  if (header != nullptr) std::memcpy(received.data(), CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
  Streams streams{Descriptor(received[0]), Descriptor(received[1])};
  if ((parcel.message.msg_flags & MSG_CTRUNC) != 0)
    throw std::runtime_error("cannot serve a browser: too many open files");
  if (!streams.output) return std::nullopt;
  ::recv(socket.get(), &parcel.byte, 1, 0);
  return streams;
}

}  // namespace waymark::os
