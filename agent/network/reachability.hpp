#pragma once

#include "gossip/links.hpp"
#include "network/obstacle.hpp"

namespace waymark {

struct Contact {
  Reach reach;
  Obstacle obstacle = Obstacle::none;  // If the latest dial failed, which is then its problem.

  bool listens() const { return !reach.peer.addresses.empty(); }
  bool untried() const { return listens() && !reach.connected && !reach.last && reach.problem.empty(); }
  // Only a few connections are kept open, so one that ended well counts too.
  bool reachable() const { return reach.connected || (listens() && reach.last && reach.problem.empty()); }
  bool own_fault() const { return reach.problem.starts_with(kOwnFault); }
  // One day is only midnight falling between two clocks.
  bool clock_is_off() const { return std::chrono::abs(reach.clock) > std::chrono::days(1); }
};

// Who can reach whom in one pool, as far as this member has seen.
struct Reachability {
  bool active = false;  // False for a former member who needs no network.
  std::optional<Address> listen;
  std::vector<Address> addresses;  // What others dial.
  std::string problem;             // Why it is not listening, though it should be.
  std::vector<Contact> contacts;
  std::string name;  // The pool's, if a command has to tell it from others.
};

}  // namespace waymark
