#include "gossip/gossip.hpp"

#include <algorithm>

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr Millis kRound = 60s;       // On average.
constexpr Millis kSpreadPause = 1s;  // Between two announcements of news while more is arriving.

// A member who keeps talking and moves no record cannot hold a sync up for longer.
constexpr Millis kSyncPatience = 3 * kAnswerTimeout;

}  // namespace

Gossip::Gossip(Pool& pool, Transport& transport, const Random& random)
    : context_{pool, transport, [this](const Outcome& outcome) { note(outcome); }},
      random_(random),
      links_(context_, random),
      callers_(context_) {}

void Gossip::sync(Now now, std::function<void(SyncReport)> done) {
  tick(now);
  Sync sync{.epoch = ++context_.epoch,
            .before = context_.traffic,
            .deadline = now.steady + kSyncPatience,
            .done = std::move(done)};
  for (const auto& devices : {links_.want_all(), callers_.send_news(now.steady)}) {
    sync.awaited.insert(devices.begin(), devices.end());
  }
  syncs_.push_back(std::move(sync));
}

std::vector<Reach> Gossip::reach() const {
  std::map<PublicKey, Reach> known = met_;
  for (Peer& peer : context_.pool.roster().peers()) known[peer.device].peer = std::move(peer);
  known.erase(context_.pool.device().public_key());
  std::vector<Reach> all;
  for (auto& [device, reach] : known) {
    if (context_.pool.roster().device(device) == nullptr || context_.pool.roster().has_ended(device))
      continue;
    reach.connected = links_.connected(device) || callers_.connected(device);
    all.push_back(std::move(reach));
  }
  return all;
}

void Gossip::note(const Outcome& outcome) {
  Reach& met = met_[outcome.device];
  met.peer = {.device = outcome.device, .name = outcome.name};
  met.problem = outcome.problem;
  if (outcome.problem.empty()) {
    met.last = context_.wall;
    met.clock = outcome.clock;
  }
  // A device that both listens and is connected has failed only when both ways have.
  const bool hopeful =
      !outcome.problem.empty() && (links_.expects(outcome.device) || callers_.expects(outcome.device));
  for (Sync& sync : syncs_) {
    if (!hopeful && outcome.epoch >= sync.epoch && sync.awaited.erase(outcome.device) != 0) {
      sync.outcomes.push_back(outcome);
    }
  }
}

Millis Gossip::tick(Now now) {
  context_.wall = now.wall;
  if (now.steady >= next_round_) {
    next_round_ = now.steady + kRound / 2 + Millis(draw_below(random_, kRound.count()));
    links_.want_random(now.steady);
    context_.pool.announce(now.wall);
  }
  // A profile that was restored may have just heard of a later card of its own. It answers once a round at
  // most, lest two copies of it outbid each other for ever.
  if (std::exchange(roster_version_, context_.pool.roster().version()) != context_.pool.roster().version() &&
      now.steady >= next_card_ && context_.pool.announce(now.wall))
    next_card_ = now.steady + kRound;
  Millis due = next_round_;
  if (const std::uint64_t version = context_.pool.replica().version(); version != spread_version_) {
    if (busy() && now.steady < next_spread_) {
      due = std::min(due, next_spread_);
    } else {
      spread_version_ = version;
      next_spread_ = now.steady + kSpreadPause;
      links_.want_open();
      callers_.send_news(now.steady);
    }
  }
  due = std::min({due, links_.tick(now.steady, !context_.pool.needs_network() && syncs_.empty()),
                  callers_.tick(now.steady)});
  if (syncs_.remove_if([&](Sync& sync) { return finish(sync, now.steady); }) != 0 &&
      !context_.pool.needs_network())
    links_.tick(now.steady, syncs_.empty());
  for (const Sync& sync : syncs_) due = std::min(due, sync.deadline);
  return due;
}

bool Gossip::finish(Sync& sync, Millis now) {
  const Traffic moved{context_.traffic.received - sync.before.received,
                      context_.traffic.sent - sync.before.sent};
  if (std::exchange(sync.progress, moved.received + moved.sent) != moved.received + moved.sent) {
    sync.deadline = now + kSyncPatience;
  }
  if (!sync.awaited.empty() && now < sync.deadline) return false;
  const Roster& roster = context_.pool.roster();
  for (const PublicKey& device : sync.awaited) {
    if (const MemberDevice* known = roster.device(device))
      sync.outcomes.push_back({device, roster.owner(*known).name, "it did not finish in time"});
  }
  std::erase_if(sync.outcomes, [&](const Outcome& outcome) { return roster.has_ended(outcome.device); });
  sync.done({moved, std::move(sync.outcomes)});
  return true;
}

}  // namespace waymark
