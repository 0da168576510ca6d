#include "search/worker.hpp"

#include <iostream>
#include <utility>

namespace waymark {

Worker::Worker(std::function<Pause()> job)
    : job_(std::move(job)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Worker::wake() {
  const std::scoped_lock lock(guard_);
  woken_ = true;
  changed_.notify_one();
}

void Worker::run(const std::stop_token& stop) {
  for (Pause pause;;) {
    {
      std::unique_lock lock(guard_);
      const auto woken = [this] { return std::exchange(woken_, false); };
      pause ? changed_.wait_for(lock, stop, *pause, woken) : changed_.wait(lock, stop, woken);
    }
    if (stop.stop_requested()) return;
    try {
      pause = job_();
    } catch (const std::exception& error) {
      pause.reset();
      std::cerr << error.what() << '\n';
    }
  }
}

}  // namespace waymark
