#include "network/sockets.hpp"

#include <atomic>
#include <cstring>
#include <zmq_addon.hpp>

#include "gossip/messages.hpp"
#include "os/interfaces.hpp"

namespace waymark {
namespace {

namespace option = zmq::sockopt;

constexpr int kQueuedMessages = 16;  // For each peer and direction.
constexpr int kKeepAliveSeconds = 45;
constexpr int kFailures = ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED |
                          ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL |
                          ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL;

zmq::socket_t make_socket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket(context, type);
  socket.set(option::linger, 0);
  return socket;
}

void configure(zmq::socket_t& socket, const SigningKey& self, const Address& address) {
  socket.set(option::curve_secretkey, view(self.curve_secret()));
  socket.set(option::maxmsgsize, std::int64_t{kMaxMessageBytes});
  socket.set(option::rcvhwm, kQueuedMessages);
  socket.set(option::sndhwm, kQueuedMessages);
  socket.set(option::ipv6, address.host == "*" || address.host.starts_with('['));
  // Keeps a NAT's mapping alive, and finds a peer that went to sleep.
  socket.set(option::tcp_keepalive, 1);
  socket.set(option::tcp_keepalive_idle, kKeepAliveSeconds);
  socket.set(option::tcp_keepalive_intvl, kKeepAliveSeconds / 3);
  socket.set(option::tcp_keepalive_cnt, 3);
}

std::vector<zmq::message_t> receive(zmq::socket_t& socket) {
  std::vector<zmq::message_t> parts;
  static_cast<void>(zmq::recv_multipart(socket, std::back_inserter(parts), zmq::recv_flags::dontwait));
  return parts;
}

// 0 if there is none.
int next_monitor_event(zmq::socket_t& monitor) {
  std::uint16_t event = 0;
  if (const auto parts = receive(monitor); !parts.empty()) std::memcpy(&event, parts[0].data(), sizeof event);
  return event;
}

}  // namespace

void watch(zmq::socket_t& socket, PollItems& items) { items.push_back({socket.handle(), 0, ZMQ_POLLIN, 0}); }

Dial::Attempt::Attempt(zmq::context_t& context, Address to)
    : address(std::move(to)),
      socket(make_socket(context, zmq::socket_type::dealer)),
      monitor(make_socket(context, zmq::socket_type::pair)) {
  static std::atomic<std::uint64_t> count = 0;
  const std::string endpoint = "inproc://monitor" + std::to_string(++count);
  if (zmq_socket_monitor(socket.handle(), endpoint.c_str(), ZMQ_EVENT_HANDSHAKE_SUCCEEDED | kFailures) != 0) {
    throw zmq::error_t();
  }
  monitor.connect(endpoint);
}

// ZeroMQ's I/O thread would block on an event that has no reader.
Dial::Attempt::~Attempt() { zmq_socket_monitor(socket.handle(), nullptr, 0); }

Dial::Dial(zmq::context_t& context, const SigningKey& self, const Peer& peer) {
  for (const Address& address : peer.addresses) {
    try {
      zmq::socket_t& socket = attempts_.emplace_back(context, address).socket;
      configure(socket, self, address);
      socket.set(option::curve_publickey, view(curve_key(self.public_key()).value_or(CurveKey())));
      socket.set(option::curve_serverkey, view(curve_key(peer.device).value_or(CurveKey())));
      socket.connect("tcp://" + address.text());
    } catch (const zmq::error_t& error) {
      attempts_.remove_if([&](const Attempt& attempt) { return attempt.address == address; });
      failure_.text = "cannot dial " + address.text() + ": " + error.what();
    }
  }
}

void Dial::watch(PollItems& items) {
  for (Attempt& attempt : attempts_) {
    waymark::watch(attempt.monitor, items);
    if (connected_) waymark::watch(attempt.socket, items);
  }
}

std::optional<Dial::Event> Dial::next_event() {
  if (connected_ && !attempts_.empty()) {
    if (const auto parts = receive(attempts_.front().socket); !parts.empty()) {
      return Event{Event::Kind::message, parts[0].to_string()};
    }
  }
  for (auto attempt = attempts_.begin(); attempt != attempts_.end();) {
    const int event = next_monitor_event(attempt->monitor);
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      attempts_.remove_if([kept = &*attempt](const Attempt& other) { return &other != kept; });
      connected_ = true;
      failure_ = {Event::Kind::lost, "the connection was lost"};
      return Event{Event::Kind::connected};
    }
    if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
      failure_ = {Event::Kind::refused, "it does not know this member"};
    } else if (event != 0 && !connected_ && failure_.kind != Event::Kind::refused) {
      failure_.text =
          (event == ZMQ_EVENT_CONNECT_RETRIED ? "nothing answers at " : "something else answers at ") +
          attempt->address.text();
    }
    attempt = event == 0 ? std::next(attempt) : attempts_.erase(attempt);
  }
  return attempts_.empty() ? std::optional(failure_) : std::nullopt;
}

void Dial::send(const std::string& bytes) {
  // A peer that takes nothing more is dropped when its answer is overdue.
  if (!attempts_.empty()) attempts_.front().socket.send(zmq::buffer(bytes), zmq::send_flags::dontwait);
}

Listener::Listener(zmq::context_t& context, const SigningKey& self, const std::string& domain,
                   Address address)
    : address_(std::move(address)), socket_(make_socket(context, zmq::socket_type::router)) {
  configure(socket_, self, address_);
  socket_.set(option::curve_server, true);
  socket_.set(option::zap_domain, domain);
  socket_.set(option::router_mandatory, true);
  const bool literal = address_.host == "*" || address_.host.starts_with('[');
  try {
    socket_.bind("tcp://" +
                 Address{literal ? address_.host : os::resolve_ipv4(address_.host), address_.port}.text());
  } catch (const zmq::error_t& error) {
    throw std::runtime_error("cannot listen on " + address_.text() + ": " + error.what());
  }
  const std::string bound = socket_.get(option::last_endpoint);
  address_.port = static_cast<std::uint16_t>(std::stoi(bound.substr(bound.rfind(':') + 1)));
}

std::optional<Listener::Call> Listener::next_call() {
  std::vector<zmq::message_t> parts = receive(socket_);
  if (parts.size() != 2) return std::nullopt;
  // The Doorman set this property; a peer's own of the same name cannot replace it.
  const char* user = zmq_msg_gets(parts[1].handle(), "User-Id");
  const auto key = to_bytes<CurveKey>(from_hex(user == nullptr ? "" : user));
  if (!key) return std::nullopt;
  return Call{parts[0].to_string(), *key, parts[1].to_string()};
}

bool Listener::reply(const CallerId& caller, const std::string& bytes) {
  try {
    return socket_.send(zmq::buffer(caller), zmq::send_flags::dontwait | zmq::send_flags::sndmore) &&
           socket_.send(zmq::buffer(bytes), zmq::send_flags::dontwait);
  } catch (const zmq::error_t& error) {
    if (error.num() != EHOSTUNREACH) throw;
    return false;
  }
}

Doorman::Doorman(zmq::context_t& context) : socket_(make_socket(context, zmq::socket_type::rep)) {
  socket_.bind("inproc://zeromq.zap.01");
}

void Doorman::answer_one(const Policy& admits) {
  enum Part : std::uint8_t { kVersion, kRequestId, kDomain, kAddress, kIdentity, kMechanism, kKey, kParts };
  const std::vector<zmq::message_t> request = receive(socket_);
  if (request.empty()) return;
  const auto key =
      request.size() == kParts ? to_bytes<CurveKey>(request[kKey].to_string_view()) : std::nullopt;
  const bool admitted =
      key && request[kMechanism].to_string_view() == "CURVE" && admits(request[kDomain].to_string(), *key);
  const std::string user = admitted ? to_hex(view(*key)) : "";
  const std::array<std::string_view, 6> reply{
      "1.0", request[kRequestId].to_string_view(), admitted ? "200" : "400", "", user, ""};
  for (const std::string_view& part : reply) {
    socket_.send(zmq::buffer(part),
                 &part == &reply.back() ? zmq::send_flags::none : zmq::send_flags::sndmore);
  }
}

}  // namespace waymark
