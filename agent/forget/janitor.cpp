#include "forget/janitor.hpp"

#include <iostream>

#include "network/network.hpp"
#include "privacy/erasure.hpp"
#include "privacy/retention.hpp"
#include "search/indexer.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

// Visits expire as often as they were made, and each erasure rewrites part of the index.
constexpr Millis kRest = 15min;
constexpr Millis kRetry = 5s;
constexpr Millis kRetryAfterFault = 1min;
constexpr Millis kReaderPatience = 15s;

constexpr int kPagesPerTurn = 512;
// A mutex is not fair: without a pause, its holder would take it again before a waiting thread has woken.
constexpr Millis kBetweenTurns = 1ms;

}  // namespace

Janitor::Janitor(SharedProfile& profile, Indexer& indexer, Network& network)
    : profile_(profile),
      indexer_(indexer),
      network_(network),
      worker_([this](const std::stop_token& stop) { return work(stop); }) {
  tidy();
  rest_until_ = {};
  profile_.lock()->on_change([this] { worker_.wake(); });
  worker_.wake();
}

Janitor::~Janitor() {
  profile_.lock()->on_change([] {});
}

Erased Janitor::erase_from_tables(const std::function<Selection(Profile&, Instant)>& select) {
  const auto profile = profile_.lock();
  const Instant now = wall_clock();
  const Erased erased = profile->erase(select(*profile, now), now);
  if (erased.retracted != 0) network_.wake();
  return erased;
}

Erased Janitor::erase(const std::function<Selection(Profile&, Instant)>& select) {
  const Erased erased = erase_from_tables(select);
  indexer_.catch_up();
  for (const auto deadline = std::chrono::steady_clock::now() + kReaderPatience; !profile_.lock()->scrub();) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(
          "it is forgotten, but its bytes stay in the database's files while an export or another program "
          "reads "
          "them, or the disk is full; the agent removes them as soon as it can");
    }
    std::this_thread::sleep_for(50ms);
  }
  return erased;
}

void Janitor::clear_backlog(const std::stop_token& stop) try {
  while (!stop.stop_requested()) {
    {
      const auto profile = profile_.lock();
      if (!has_backlog(profile->db())) return;
      profile->change(Change::ordinary, [&] { take_backlog(profile->db(), kPagesPerTurn); });
    }
    indexer_.nudge();
    std::this_thread::sleep_for(kBetweenTurns);
  }
} catch (...) {
  if (!backlog_left_.exchange(true)) worker_.wake();
  throw;
}

std::optional<Instant> Janitor::resume_backlog(const std::stop_token& stop) try {
  if (backlog_left_) clear_backlog(stop);
  backlog_left_ = false;
  return std::nullopt;
} catch (const std::exception& error) {
  std::cerr << "importing: " << error.what() << '\n';
  return wall_clock() + kRetryAfterFault;
}

std::optional<Instant> Janitor::tidy() try {
  const auto expiry = [&] {
    const auto profile = profile_.lock();
    const Retention retention = read_retention(profile->db());
    profile->rules().set_horizon(horizon_at(retention, wall_clock()));
    return next_expiry(profile->db(), retention);
  };
  std::optional<Instant> due = expiry();
  if (due && std::max(*due, rest_until_) <= wall_clock()) {
    erase_from_tables([](Profile& profile, Instant now) {
      return select_expired(profile.db(), horizon_at(read_retention(profile.db()), now));
    });
    rest_until_ = wall_clock() + kRest;
    due = expiry();
  }
  if (profile_.lock()->db().count("SELECT 1 FROM purges LIMIT 1") != 0) indexer_.catch_up();
  if (!profile_.lock()->scrub()) return wall_clock() + kRetry;
  return due ? std::optional(std::max(*due, rest_until_)) : std::nullopt;
} catch (const std::exception& error) {
  std::cerr << "forgetting: " << error.what() << '\n';
  return wall_clock() + kRetryAfterFault;
}

Worker::Due Janitor::work(const std::stop_token& stop) {
  const Worker::Due due = tidy();
  const Worker::Due retry = resume_backlog(stop);
  return retry ? std::min(*retry, due.value_or(*retry)) : due;
}

}  // namespace waymark
