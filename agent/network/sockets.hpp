// ZeroMQ sockets under CURVE: a member who listens has a ROUTER, and one who dials has a DEALER for each
// peer.
#pragma once

#include <list>
#include <optional>
#include <zmq.hpp>

#include "gossip/transport.hpp"

namespace waymark {

using PollItems = std::vector<zmq::pollitem_t>;
void watch(zmq::socket_t& socket, PollItems& items);

// A connection to one device. It tries all the addresses at once and keeps the first that proves the key.
class Dial {
 public:
  struct Event {
    enum class Kind : std::uint8_t { connected, message, refused, lost };
    Kind kind = Kind::lost;
    std::string text;  // The message, or what went wrong.
  };

  Dial(zmq::context_t& context, const SigningKey& self, const Peer& peer);

  void watch(PollItems& items);
  // Does not block. After `refused` or `lost` it is of no more use.
  std::optional<Event> next_event();
  void send(const std::string& bytes);

 private:
  struct Attempt {
    Attempt(zmq::context_t& context, Address to);
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
    ~Attempt();

    Address address;
    zmq::socket_t socket;
    zmq::socket_t monitor;
  };

  std::list<Attempt> attempts_;
  bool connected_ = false;
  Event failure_;
};

class Listener {
 public:
  struct Call {
    CallerId caller;
    CurveKey key{};
    std::string bytes;
  };

  // The Doorman is asked about each connection, with `domain`. Throws if it cannot listen.
  Listener(zmq::context_t& context, const SigningKey& self, const std::string& domain, Address address);

  // With the port that it got.
  const Address& address() const { return address_; }

  void watch(PollItems& items) { waymark::watch(socket_, items); }
  std::optional<Call> next_call();
  bool reply(const CallerId& caller, const std::string& bytes);

 private:
  Address address_;
  zmq::socket_t socket_;
};

// Answers ZeroMQ's authentication requests (RFC 27). Without one a Listener would let anybody in, so it has
// to exist first.
class Doorman {
 public:
  using Policy = std::function<bool(const std::string& domain, const CurveKey& key)>;

  explicit Doorman(zmq::context_t& context);
  void watch(PollItems& items) { waymark::watch(socket_, items); }
  void answer_one(const Policy& admits);

 private:
  zmq::socket_t socket_;
};

}  // namespace waymark
