#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace waymark {

// First come, first served. A std::mutex goes straight back to a busy thread that lets go and asks again,
// long before a waiting one has woken.
class FairMutex {
 public:
  void lock() {
    std::unique_lock guard(guard_);
    const std::uint64_t ticket = next_++;
    changed_.wait(guard, [&] { return serving_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock guard(guard_);
    ++serving_;
    changed_.notify_all();
  }

 private:
  std::mutex guard_;
  std::condition_variable changed_;
  std::uint64_t next_ = 0;
  std::uint64_t serving_ = 0;
};

}  // namespace waymark
