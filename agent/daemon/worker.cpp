#include "daemon/worker.hpp"

#include <iostream>
#include <utility>

namespace waymark {

Worker::Worker(Job job) : job_(std::move(job)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Worker::wake() {
  const std::scoped_lock lock(guard_);
  woken_ = true;
  changed_.notify_one();
}

void Worker::run(const std::stop_token& stop) {
  for (Due due;;) {
    {
      std::unique_lock lock(guard_);
      const auto woken = [this] { return std::exchange(woken_, false); };
      due ? changed_.wait_until(lock, stop, *due, woken) : changed_.wait(lock, stop, woken);
    }
    if (stop.stop_requested()) return;
    try {
      due = job_(stop);
    } catch (const std::exception& error) {
      due.reset();
      std::cerr << error.what() << '\n';
    }
  }
}

}  // namespace waymark
