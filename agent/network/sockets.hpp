// A member who listens has a ZeroMQ ROUTER, and one who dials has a DEALER for each peer.
#pragma once

#include <list>
#include <map>
#include <set>

#include "gossip/transport.hpp"
#include "network/curve_socket.hpp"
#include "network/obstacle.hpp"
#include "os/alarm.hpp"

namespace waymark {

// A connection to one device. It tries all the addresses at once and keeps the first that proves the key, or
// says within a few seconds what was wrong with each. Nothing blocks, not even looking up a name.
class Dial {
 public:
  struct Event {
    enum class Kind : std::uint8_t { connected, message, refused, lost };
    Kind kind = Kind::lost;
    std::string text;  // The message, or what went wrong.
    Obstacle obstacle = Obstacle::none;
  };

  Dial(zmq::context_t& context, const SigningKey& self, const Peer& peer);
  Dial(const Dial&) = delete;
  Dial& operator=(const Dial&) = delete;
  ~Dial();

  void watch(PollItems& items);
  // After `refused` or `lost` it is of no more use.
  std::optional<Event> next_event();
  void send(const std::string& bytes);
  bool connected() const { return socket_ != nullptr; }

 private:
  struct Attempt;

  void start(const Address& address, const std::string& host);
  void follow(Attempt& attempt);
  void follow_socket(Attempt& attempt);
  Event failure() const;

  zmq::context_t& context_;
  CurveKey secret_;
  CurveKey own_key_;
  CurveKey peer_key_;
  std::list<Attempt> attempts_;
  std::optional<os::Alarm> deadline_;
  std::unique_ptr<CurveSocket> socket_;  // Once it is connected.
};

class Listener {
 public:
  struct Call {
    CallerId caller;
    CurveKey key{};
    std::string bytes;
  };

  // `address` has no name in it. The Doorman is asked about each connection, with `domain`. Throws if it
  // cannot listen.
  Listener(zmq::context_t& context, const SigningKey& self, const std::string& domain, Address address);

  // With the port that it got.
  const Address& address() const { return address_; }

  void watch(PollItems& items);
  std::optional<Call> next_call();
  bool reply(const CallerId& caller, const std::string& bytes);

  // The keys that are connected, and have said something.
  std::set<CurveKey> callers() const;
  // Rises when those change.
  std::uint64_t version() const { return version_; }
  void hang_up_on_all();

 private:
  struct Caller {
    int connection = 0;
    CurveKey key{};
  };

  void follow_connections();
  void cut_surplus();

  Address address_;
  CurveSocket socket_;
  std::list<int> strangers_;   // The connections that have said nothing yet, oldest first.
  std::list<Caller> callers_;  // The others, newest first.
  std::uint64_t version_ = 0;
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
