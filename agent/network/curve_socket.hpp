// A ZeroMQ socket under CURVE, with what ZeroMQ leaves out: word of its connections, and a bound on the
// memory that a peer can make it use.
#pragma once

#include <optional>
#include <zmq.hpp>

#include "os/tcp_meter.hpp"
#include "pool/keys.hpp"

namespace waymark {

using PollItems = std::vector<zmq::pollitem_t>;
void watch(zmq::socket_t& socket, PollItems& items);
void watch(int descriptor, PollItems& items, short events = ZMQ_POLLIN);

zmq::socket_t make_socket(zmq::context_t& context, zmq::socket_type type);
// Does not block. Empty if there is no message.
std::vector<zmq::message_t> receive(zmq::socket_t& socket);

class CurveSocket {
 public:
  struct Change {
    int event = 0;       // A ZMQ_EVENT.
    int connection = 0;  // For one that is made or ends.
  };
  struct Message {
    std::vector<zmq::message_t> parts;
    int connection = 0;
  };

  // `host` is the address that it will be bound or connected to.
  CurveSocket(zmq::context_t& context, zmq::socket_type type, const CurveKey& secret,
              const std::string& host);
  CurveSocket(const CurveSocket&) = delete;
  CurveSocket& operator=(const CurveSocket&) = delete;
  ~CurveSocket();

  zmq::socket_t& get() { return socket_; }
  void watch_changes(PollItems& items);

  // Neither blocks. The first also enforces the bound, so it has to be called whenever a poll ends.
  std::optional<Change> next_change();
  std::optional<Message> next_message();

  void cut(int connection) const { meter_.cut(connection); }

 private:
  zmq::socket_t socket_;
  zmq::socket_t monitor_;
  os::TcpMeter meter_;
};

}  // namespace waymark
