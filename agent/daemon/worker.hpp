#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "base/time.hpp"

namespace waymark {

// A thread that runs one job whenever it is woken, or when the job said that it is next due. Failures are
// logged.
class Worker {
 public:
  using Due = std::optional<Instant>;  // By the wall clock, which goes on while the machine sleeps.
  using Job = std::function<Due(const std::stop_token& stop)>;

  explicit Worker(Job job);
  void wake();

 private:
  void run(const std::stop_token& stop);

  Job job_;
  std::mutex guard_;
  std::condition_variable_any changed_;
  bool woken_ = false;
  std::jthread thread_;
};

}  // namespace waymark
