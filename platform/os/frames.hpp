// Native messaging's framing, which the agent's socket uses too: a 32-bit length in the machine's byte
// order, then that many bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace waymark::os {

inline constexpr std::size_t kMaxRequestBytes = std::size_t{16} << 20;

struct Frame {
  enum class Status : std::uint8_t { whole, oversized, truncated, closed };
  Status status = Status::closed;
  std::string bytes;  // Only when whole.
};

class FrameReader {
 public:
  FrameReader(int fd, std::size_t limit) : fd_(fd), limit_(limit) {}

  // Makes the input end as soon as the other end of `socket` closes.
  void end_with(int socket) { companion_ = socket; }

  // Blocks for the next frame. One over the limit is reported as soon as its length is known, and the
  // following call skips it without holding it in memory.
  Frame next();

 private:
  std::size_t read(std::size_t count, std::string* into);

  int fd_;
  std::size_t limit_;
  int companion_ = -1;
  std::size_t to_skip_ = 0;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{64} << 10);
  std::string_view unread_;
};

// False if the other end has gone. Callers that share a descriptor must take turns.
bool write_frame(int fd, std::string_view bytes);

}  // namespace waymark::os
