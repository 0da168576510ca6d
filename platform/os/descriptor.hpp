#pragma once

#include <string>
#include <utility>

namespace waymark::os {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

// Returns the result of a system call, or throws "cannot ACTION: REASON" if it failed.
int check(int result, const std::string& action);

// A descriptor that any thread can make readable, to wake one that polls.
class Wakeup {
 public:
  Wakeup();
  int get() const { return event_.get(); }
  void signal() const;
  void clear() const;

 private:
  Descriptor event_;
};

}  // namespace waymark::os
