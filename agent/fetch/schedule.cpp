#include "fetch/schedule.hpp"

#include <algorithm>

namespace waymark {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

constexpr seconds kPause = 2s;
constexpr seconds kFirstBackoff = 30s;
constexpr seconds kLongestBackoff = 1h;
constexpr int kMaxDoublings = 7;
constexpr seconds kLongestAwait = 20s;

}  // namespace

void Schedule::reset(const std::vector<WaitingPage>& pages) {
  const std::scoped_lock lock(turn_);
  std::erase_if(hosts_, [now = Clock::now()](const auto& entry) { return entry.second.ready <= now; });
  for (auto& [name, host] : hosts_) host.pages.clear();
  for (const WaitingPage& page : pages) hosts_[page.host].pages.push_back(page.page);
  unreleased_ = pages.size();
}

std::optional<WaitingPage> Schedule::take(const std::stop_token& stop) {
  const auto ready = [](const auto& entry) {
    return entry.second.taken || entry.second.pages.empty() ? Clock::time_point::max() : entry.second.ready;
  };
  std::unique_lock lock(turn_);
  while (unreleased_ != 0 && !stop.stop_requested()) {
    auto& next = *std::ranges::min_element(hosts_, {}, ready);
    const Clock::time_point due = ready(next);
    if (due <= Clock::now()) {
      auto& [name, host] = next;
      WaitingPage page{host.pages.front(), name};
      host.pages.pop_front();
      host.taken = true;
      return page;
    }
    changed_.wait_until(lock, stop, std::min(due, Clock::now() + kLongestBackoff),
                        [this, seen = releases_] { return releases_ != seen; });
  }
  return std::nullopt;
}

void Schedule::release(const WaitingPage& page, bool try_again) {
  const std::scoped_lock lock(turn_);
  Host& host = hosts_.at(page.host);
  host.taken = false;
  if (try_again) {
    host.pages.push_front(page.page);
  } else {
    --unreleased_;
  }
  ++releases_;
  changed_.notify_all();
}

bool Schedule::await(const std::string& host, const std::stop_token& stop) {
  std::unique_lock lock(turn_);
  Clock::time_point& ready = hosts_[host].ready;
  for (const auto deadline = Clock::now() + kLongestAwait; ready <= deadline && !stop.stop_requested();) {
    if (ready <= Clock::now()) {
      ready = Clock::now() + kPause;
      return true;
    }
    changed_.wait_until(lock, stop, Clock::time_point(ready), [] { return false; });
  }
  return false;
}

int Schedule::note_answer(const std::string& host, bool refused, seconds retry_after) {
  const std::scoped_lock lock(turn_);
  Host& asked = hosts_[host];
  seconds pause = kPause;
  if (refused) {
    const seconds first = retry_after > 0s ? std::clamp(retry_after, kPause, kLongestBackoff) : kFirstBackoff;
    pause = std::min(first * (1 << std::min(asked.refusals, kMaxDoublings)), kLongestBackoff);
  }
  asked.ready = std::max(asked.ready, Clock::now() + pause);
  asked.refusals = refused ? asked.refusals + 1 : 0;
  return asked.refusals;
}

}  // namespace waymark
