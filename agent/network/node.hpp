#pragma once

#include "gossip/gossip.hpp"
#include "network/sockets.hpp"

namespace waymark {

// Drives one pool's gossip over ZeroMQ. For the network's thread, which holds the profile while it calls.
class Node final : public Transport {
 public:
  Node(zmq::context_t& context, Pool& pool, const Random& random)
      : context_(context), pool_(pool), gossip_(pool, *this, random) {}

  Pool& pool() { return pool_; }
  Gossip& gossip() { return gossip_; }
  std::string domain() const { return to_hex(view(pool_.replica().pool())); }

  // Takes the address that `settings` ask for, and writes the port that it got into them. If it throws,
  // nothing has changed. The old address goes on serving until `end_move`, so that members can be told of the
  // new one.
  void begin_move(PoolSettings& settings);
  void end_move();
  // Why it is not listening, though it should be.
  const std::string& problem() const { return problem_; }

  // Takes at most one message from each socket, so that none can starve the others.
  void receive(Now now);
  // Returns when it is next due.
  Millis tick(Now now);
  void watch(PollItems& items);

  void dial(const Peer& peer) override { dials_.try_emplace(peer.device, context_, pool_.device(), peer); }
  void hang_up(const PublicKey& device) override { dials_.erase(device); }
  void send(const PublicKey& device, const std::string& bytes) override { dials_.at(device).send(bytes); }
  bool reply(const CallerId& caller, const std::string& bytes) override {
    return listener_ && listener_->reply(caller, bytes);
  }

 private:
  void keep_listening(Millis now);

  zmq::context_t& context_;
  Pool& pool_;
  Gossip gossip_;
  std::optional<Listener> listener_;
  std::optional<Listener> next_listener_;
  std::map<PublicKey, Dial> dials_;
  std::string problem_;
  Millis next_listen_{};
  int listen_failures_ = 0;
};

}  // namespace waymark
