// Which page is fetched when: one at a time from each host, with a pause between requests that grows when the
// host asks for one. Any thread may call these. Those that wait give up when `stop` is requested.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

#include "fetch/queue.hpp"

namespace waymark {

class Schedule {
 public:
  // Replaces the pages, while none is taken. The hosts' pauses go on.
  void reset(const std::vector<WaitingPage>& pages);

  // Waits for a page whose host is ready. Empty once every page has been released.
  std::optional<WaitingPage> take(const std::stop_token& stop);
  void release(const WaitingPage& page, bool try_again);

  // Waits for a host's pause to end, before a request to it. False if that would take long.
  bool await(const std::string& host, const std::stop_token& stop);

  // After an answer from a host, starts its pause. Returns how many requests in a row it has refused.
  int note_answer(const std::string& host, bool refused, std::chrono::seconds retry_after);

 private:
  using Clock = std::chrono::steady_clock;
  struct Host {
    std::list<PageKey> pages;
    Clock::time_point ready;
    bool taken = false;
    int refusals = 0;
  };

  std::mutex turn_;
  std::condition_variable_any changed_;
  std::map<std::string, Host> hosts_;
  std::size_t unreleased_ = 0;
  std::uint64_t releases_ = 0;
};

}  // namespace waymark
