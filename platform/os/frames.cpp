#include "os/frames.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

namespace waymark::os {
namespace {

bool closes_first(int socket, int input) {
  std::array<pollfd, 2> both{{{.fd = input, .events = POLLIN}, {.fd = socket}}};
  return ::poll(both.data(), both.size(), -1) > 0 && both[0].revents == 0;
}

}  // namespace

std::size_t FrameReader::read(std::size_t count, std::string* into) {
  std::size_t done = 0;
  while (done < count) {
    if (unread_.empty()) {
      if (companion_ >= 0 && closes_first(companion_, fd_)) break;
      const ssize_t got = ::read(fd_, buffer_.data(), buffer_.size());
      if (got < 0 && errno == EINTR) continue;
      if (got <= 0) break;
      unread_ = {buffer_.data(), static_cast<std::size_t>(got)};
    }
    const std::string_view part = unread_.substr(0, count - done);
    if (into != nullptr) into->append(part);
    unread_.remove_prefix(part.size());
    done += part.size();
  }
  return done;
}

Frame FrameReader::next() {
  read(std::exchange(to_skip_, 0), nullptr);
  std::uint32_t length = 0;
  std::string prefix;
  if (read(sizeof length, &prefix) < sizeof length) {
    return {prefix.empty() ? Frame::Status::closed : Frame::Status::truncated};
  }
  std::memcpy(&length, prefix.data(), sizeof length);
  if (length > limit_) {
    to_skip_ = length;
    return {Frame::Status::oversized};
  }
  std::string bytes;
  if (read(length, &bytes) < length) return {Frame::Status::truncated};
  return {Frame::Status::whole, std::move(bytes)};
}

bool write_frame(int fd, std::string_view bytes) {
  const auto length = static_cast<std::uint32_t>(bytes.size());
  std::string frame(sizeof length, '\0');
  std::memcpy(frame.data(), &length, sizeof length);
  frame += bytes;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t written = ::write(fd, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace waymark::os
