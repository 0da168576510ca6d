#include "network/curve_socket.hpp"

#include <atomic>
#include <cstring>
#include <zmq_addon.hpp>

#include "gossip/messages.hpp"

namespace waymark {
namespace {

namespace option = zmq::sockopt;

constexpr int kQueuedMessages = 16;  // For each peer and direction.
// ZeroMQ limits the size of a frame, but buffers any number of them until one says that it is the last.
constexpr std::uint64_t kMaxUndeliveredBytes = 4 * kMaxMessageBytes;
constexpr int kHandshakeMillis = 15'000;
// Under the minute after which the hastiest NATs forget a connection.
constexpr int kKeepAliveSeconds = 45;
constexpr int kProbeSeconds = 5;
constexpr int kDeadSeconds = 75;

constexpr int kMade = ZMQ_EVENT_CONNECTED | ZMQ_EVENT_ACCEPTED;
constexpr int kEvents = kMade | ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED |
                        ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH;

// TCP does this. ZMTP's heartbeats would make libzmq 4.3 abort when a queue is full (its issue 3937).
void find_dead_connections(zmq::socket_t& socket) {
  socket.set(option::tcp_keepalive, 1);
  socket.set(option::tcp_keepalive_idle, kKeepAliveSeconds);
  socket.set(option::tcp_keepalive_intvl, kProbeSeconds);
  socket.set(option::tcp_keepalive_cnt, (kDeadSeconds - kKeepAliveSeconds) / kProbeSeconds);
  // No probe is sent while data is unacknowledged, which could go on for a quarter of an hour.
  socket.set(option::tcp_maxrt, kDeadSeconds * 1000);
}

}  // namespace

void watch(zmq::socket_t& socket, PollItems& items) { items.push_back({socket.handle(), 0, ZMQ_POLLIN, 0}); }

void watch(int descriptor, PollItems& items, short events) {
  items.push_back({nullptr, descriptor, events, 0});
}

zmq::socket_t make_socket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket(context, type);
  socket.set(option::linger, 0);
  return socket;
}

std::vector<zmq::message_t> receive(zmq::socket_t& socket) {
  std::vector<zmq::message_t> parts;
  static_cast<void>(zmq::recv_multipart(socket, std::back_inserter(parts), zmq::recv_flags::dontwait));
  return parts;
}

CurveSocket::CurveSocket(zmq::context_t& context, zmq::socket_type type, const CurveKey& secret,
                         const std::string& host)
    : socket_(make_socket(context, type)), monitor_(make_socket(context, zmq::socket_type::pair)) {
  socket_.set(option::curve_secretkey, view(secret));
  socket_.set(option::maxmsgsize, std::int64_t{kMaxMessageBytes});
  socket_.set(option::rcvhwm, kQueuedMessages);
  socket_.set(option::sndhwm, kQueuedMessages);
  socket_.set(option::handshake_ivl, kHandshakeMillis);
  // For "*" that is both families, or IPv4 where the kernel has no other.
  socket_.set(option::ipv6, host == "*" || host.starts_with('['));
  find_dead_connections(socket_);

  static std::atomic<std::uint64_t> count = 0;
  const std::string endpoint = "inproc://monitor" + std::to_string(++count);
  if (zmq_socket_monitor(socket_.handle(), endpoint.c_str(), kEvents) != 0) throw zmq::error_t();
  // ZeroMQ's I/O thread blocks on an event that has no room, or no reader.
  monitor_.set(option::rcvhwm, 0);
  monitor_.connect(endpoint);
}

CurveSocket::~CurveSocket() { zmq_socket_monitor(socket_.handle(), nullptr, 0); }

void CurveSocket::watch_changes(PollItems& items) {
  watch(monitor_, items);
  watch(meter_.get(), items);
}

std::optional<CurveSocket::Change> CurveSocket::next_change() {
  const std::vector<zmq::message_t> parts = receive(monitor_);
  if (parts.empty()) {
    meter_.enforce(kMaxUndeliveredBytes);
    return std::nullopt;
  }
  std::uint16_t event = 0;
  std::int32_t connection = 0;
  std::memcpy(&event, parts[0].data(), sizeof event);
  std::memcpy(&connection, parts[0].data<char>() + sizeof event, sizeof connection);
  if ((event & kMade) != 0) meter_.add(connection);
  if (event == ZMQ_EVENT_DISCONNECTED) meter_.remove(connection);
  return Change{event, connection};
}

std::optional<CurveSocket::Message> CurveSocket::next_message() {
  Message message{receive(socket_)};
  if (message.parts.empty()) return std::nullopt;
  message.connection = zmq_msg_get(message.parts.back().handle(), ZMQ_SRCFD);
  meter_.reset(message.connection);
  return message;
}

}  // namespace waymark
