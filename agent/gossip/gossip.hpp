// One pool's protocol as a state machine: messages and time go in, and messages come out through a Transport.
// It has no socket, thread or clock, so that many members can run in one process.
#pragma once

#include <list>
#include <set>

#include "gossip/callers.hpp"

namespace waymark {

struct SyncReport {
  Traffic traffic;
  std::vector<Outcome> outcomes;  // One for each device that was tried.
};

class Gossip {
 public:
  Gossip(Pool& pool, Transport& transport, const Random& random);

  // A transport delivers to these, and then calls `tick`.
  Links& links() { return links_; }
  Callers& callers() { return callers_; }

  // Exchanges with every member who listens or is connected. A later `tick` calls `done`.
  void sync(Now now, std::function<void(SyncReport)> done);

  // Does what is due, and spreads whatever has entered the replica. Returns when it is next due.
  Millis tick(Now now);

  // Each other device that listens, or has dialled this one.
  std::vector<Reach> reach() const;

  // Whether more records may be on their way.
  bool busy() const { return links_.busy() || callers_.busy(); }

 private:
  struct Sync {
    std::uint64_t epoch = 0;
    Traffic before;
    std::size_t progress = 0;  // Records moved when
    Millis deadline{};         // this was last put off.
    std::set<PublicKey> awaited;
    std::vector<Outcome> outcomes;
    std::function<void(SyncReport)> done;
  };

  void note(const Outcome& outcome);
  bool finish(Sync& sync, Millis now);

  GossipContext context_;
  const Random& random_;
  Links links_;
  Callers callers_;
  std::list<Sync> syncs_;
  std::map<PublicKey, Reach> met_;
  std::uint64_t spread_version_ = 0;
  Millis next_spread_{};
  Millis next_round_{};
  std::uint64_t roster_version_ = 0;
  Millis next_card_{};
};

}  // namespace waymark
