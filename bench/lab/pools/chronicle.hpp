// What the members of a simulated pool did, kept apart from their replicas, and what must follow from it.
// The checks throw std::logic_error with what is wrong.
#pragma once

#include <set>

#include "lab/pools/swarm.hpp"

namespace waymark::lab {

// A record, and where it was made.
struct Signed {
  Record record;
  std::size_t node = 0;
  bool safe = true;  // Its maker has it still, as far as backups and clocks go.
};

struct Entrance {
  std::optional<PublicKey> inviter;  // For a linked device, its member.
  bool outsider = false;             // By a reusable invitation, or through someone who came by one.
  bool safe = true;                  // No backup from before it has been restored.
};

struct Chronicle {
  std::int64_t quota = kQuotaBytes;
  std::map<RecordKey, Signed> marks;
  std::map<RecordKey, Signed> retractions;
  std::vector<Signed> removals;
  std::vector<Entrance> entrances{{}};  // By node.

  // Members.
  std::set<PublicKey> agreed;
  std::set<PublicKey> accused;  // Somebody signed their removal or dismissal.
  // Members and devices that left or were unlinked.
  std::set<PublicKey> departed;

  std::set<std::pair<std::size_t, RecordKey>> heard;  // Each node, with the retractions that it has held.
};

// At any time: what a message may carry, and what a database may hold.
void check_message(const Chronicle& chronicle, const Swarm::Node& from, const Swarm::Node& to,
                   std::string_view bytes);
void check_holdings(Chronicle& chronicle, const Swarm::Node& node);

// Once every fault has been mended. The founder, whom nobody can remove, says who is present.
void check_agreement(const Swarm& swarm);
void check_outcome(const Chronicle& chronicle, const Swarm& swarm);

}  // namespace waymark::lab
