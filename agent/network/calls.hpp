// Connections that block, for one who has nothing else to do until the other side answers.
#pragma once

#include "gossip/messages.hpp"
#include "network/sockets.hpp"

namespace waymark {

struct Call {
  Call(zmq::context_t& context, const SigningKey& key, Peer to)
      : door(std::move(to)), dial(context, key, door) {}

  Peer door;
  Dial dial;
  bool connected = false;
};
using Calls = std::list<Call>;

// Returns a door that accepts the key, or none if one refuses it and no other accepts. Throws if none
// answers. It prefers the earliest of the list, so that two who have the same invitation meet the same door.
Calls connect(zmq::context_t& context, const SigningKey& key, const std::vector<Peer>& doors);

// Throws if the connection is lost, or the answer overdue.
wire::Message ask(Calls& door, wire::Message request);

}  // namespace waymark
