#pragma once

#include "gossip/gossip.hpp"
#include "network/discovery.hpp"
#include "network/reachability.hpp"
#include "network/reception.hpp"
#include "os/network_watch.hpp"

namespace waymark {

// Drives one pool's gossip over ZeroMQ. For the network's thread, which holds the profile while it calls.
class Node final : public Transport {
 public:
  Node(zmq::context_t& context, Pool& pool, const Random& random)
      : context_(context),
        pool_(pool),
        gossip_(pool, *this, random),
        reception_(context, pool),
        discovery_(pool, random) {}

  Pool& pool() { return pool_; }
  Gossip& gossip() { return gossip_; }
  Reception& reception() { return reception_; }
  Reachability reachability() const;
  // Whether some device is being dialled for the first time.
  bool undecided() const;

  void adapt(os::NetworkChange change, Millis now);
  // Takes at most one message from each socket, so that none can starve the others.
  void receive(Now now);
  // Returns when it is next due.
  Millis tick(Now now);
  void watch(PollItems& items);

  void dial(const Peer& peer) override { dials_.try_emplace(peer.device, context_, pool_.device(), peer); }
  void hang_up(const PublicKey& device) override;
  void send(const PublicKey& device, const std::string& bytes) override { dials_.at(device).send(bytes); }
  bool reply(const CallerId& caller, const std::string& bytes) override {
    return reception_.listener() != nullptr && reception_.listener()->reply(caller, bytes);
  }

 private:
  // Changes whenever discovery may have something else to do.
  struct Situation {
    std::uint64_t roster = 0;
    std::uint64_t dials = 0;
    std::uint64_t callers = 0;
    std::optional<Address> listening;
    bool active = false;
    bool operator==(const Situation&) const = default;
  };

  void take(const PublicKey& device, const Dial::Event& event, Now now);
  void direct_discovery(Millis now);

  zmq::context_t& context_;
  Pool& pool_;
  Gossip gossip_;
  Reception reception_;
  Discovery discovery_;
  std::map<PublicKey, Dial> dials_;
  std::map<PublicKey, Dial::Event> dialled_;  // How each device's latest dial went.
  std::uint64_t dial_changes_ = 0;
  Situation situation_;
};

}  // namespace waymark
