#include "sharing/sharer.hpp"

#include <iostream>
#include <map>

#include "daemon/worker.hpp"
#include "fetch/public_copy.hpp"
#include "fetch/schedule.hpp"
#include "network/network.hpp"
#include "privacy/scope.hpp"
#include "sharing/automatic.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr Millis kRetryAfterFault = 1min;

Clocks clocks() {
  return {wall_clock(), std::chrono::floor<Millis>(std::chrono::steady_clock::now().time_since_epoch())};
}

}  // namespace

class Sharer::Run {
 public:
  Run(SharedProfile& profile, Network& network)
      : profile_(profile),
        network_(network),
        worker_([this](const std::stop_token& stop) { return work(stop); }) {}

  void wake() { worker_.wake(); }

 private:
  Worker::Due work(const std::stop_token& stop) try {
    const AutomaticSharing::Round round = [&] {
      const auto profile = profile_.lock();
      return sharing_.round(*profile, clocks());
    }();
    if (round.sent != 0) network_.wake();
    // One request serves all the marks of a page in a pool.
    std::map<std::pair<std::string, PoolId>, std::vector<PendingCheck>> pages;
    for (const PendingCheck& check : round.checks)
      pages[{check.entry.mark.url.text(), check.pool}].push_back(check);
    for (const auto& [page, checks] : pages) {
      if (!stop.stop_requested()) fetch(checks, stop);
    }
    const Clocks now = clocks();
    return round.next ? Worker::Due(now.wall + (*round.next - now.steady)) : std::nullopt;
  } catch (const std::exception& error) {
    std::cerr << "sharing: " << error.what() << '\n';
    return wall_clock() + kRetryAfterFault;
  }

  void fetch(const std::vector<PendingCheck>& checks, const std::stop_token& stop) {
    const PendingCheck& first = checks.front();
    const auto forbids = [&](const Url& url) {
      return AutomaticSharing::forbids(*profile_.lock(), first, url, wall_clock());
    };
    bool resting = false;
    const auto gate = [&](const Url& url) {
      resting = !schedule_.await(url.host, stop);
      return resting ? "the site asked for a long pause" : forbids(url);
    };
    const Response response = timid_fetch(first.entry.mark.url, gate, stop, first.listed);
    if (response.status != 0)
      schedule_.note_answer(response.url.host, response.refused(), response.retry_after);
    // What was said of a mark that has gone does not hold for the others, which the next round finds again.
    if (stop.stop_requested() || !forbids(first.entry.mark.url).empty()) return;
    if (resting || response.passing) {
      for (const PendingCheck& check : checks)
        sharing_.note_postponed(*profile_.lock(), check, response.problem, response.status != 0, clocks());
      return;
    }
    try {
      Document document = read_public_copy(response, first.entry.mark.url, first.entry.mark.title);
      const PublicCopy copy{response.url, std::move(document.title), std::move(document.text),
                            document.asks_for_password, document.noindex};
      for (const PendingCheck& check : checks) judge(check, copy);
    } catch (const NoText& problem) {
      for (const PendingCheck& check : checks)
        fail(check, {std::string("there is no public copy: ") + problem.what()});
    }
  }

  void judge(const PendingCheck& check, const PublicCopy& copy) {
    const Comparison comparison = AutomaticSharing::comparison(*profile_.lock(), check, copy.url);
    const std::variant<Objection, PublicForm> outcome = compare(check, comparison, copy);
    if (const auto* form = std::get_if<PublicForm>(&outcome)) {
      AutomaticSharing::note_passed(*profile_.lock(), check, comparison, *form, wall_clock());
    } else {
      fail(check, std::get<Objection>(outcome));
    }
  }

  void fail(const PendingCheck& check, const Objection& objection) {
    AutomaticSharing::note_failed(*profile_.lock(), check, objection, wall_clock());
  }

  SharedProfile& profile_;
  Network& network_;
  AutomaticSharing sharing_;
  Schedule schedule_;
  Worker worker_;  // Last, so that it starts after the rest and stops before.
};

Sharer::Sharer(SharedProfile& profile, Network& network) : profile_(profile), network_(network) { wake(); }

Sharer::~Sharer() = default;

void Sharer::wake() {
  const std::scoped_lock lock(control_);
  const bool wanted = shares_automatically(profile_.lock()->db());
  if (!wanted) {
    run_.reset();
    return;
  }
  if (!run_) run_ = std::make_unique<Run>(profile_, network_);
  run_->wake();
}

}  // namespace waymark
