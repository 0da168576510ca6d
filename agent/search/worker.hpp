#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace waymark {

// A thread that runs one job whenever it is woken, or when the job asked to run again. Failures are logged.
class Worker {
 public:
  using Pause = std::optional<std::chrono::milliseconds>;  // Empty: until woken.

  explicit Worker(std::function<Pause()> job);
  void wake();

 private:
  void run(const std::stop_token& stop);

  std::function<Pause()> job_;
  std::mutex guard_;
  std::condition_variable_any changed_;
  bool woken_ = false;
  std::jthread thread_;
};

}  // namespace waymark
