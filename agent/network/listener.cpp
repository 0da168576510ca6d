#include "network/sockets.hpp"

namespace waymark {
namespace {

namespace option = zmq::sockopt;

// Connections that only sit there cannot use up the descriptors, or keep members out: the oldest makes way.
constexpr std::size_t kMaxStrangers = 256;
// Nor can those of one key. All keys share the room for more than a few each, which is there for the
// newcomers who use one invitation at once.
constexpr std::size_t kKeptForEachKey = 4;
constexpr std::size_t kMaxSurplus = 64;

}  // namespace

Listener::Listener(zmq::context_t& context, const SigningKey& self, const std::string& domain,
                   Address address)
    : address_(std::move(address)),
      socket_(context, zmq::socket_type::router, self.curve_secret(), address_.host) {
  zmq::socket_t& socket = socket_.get();
  socket.set(option::curve_server, true);
  socket.set(option::zap_domain, domain);
  socket.set(option::router_mandatory, true);
  try {
    socket.bind("tcp://" + address_.text());
  } catch (const zmq::error_t& error) {
    const bool elsewhere = error.num() == EADDRNOTAVAIL || error.num() == ENODEV;
    throw std::runtime_error("cannot listen on " + address_.text() + ": " +
                             (elsewhere ? "this machine does not have that address" : error.what()));
  }
  const std::string bound = socket.get(option::last_endpoint);
  address_.port = static_cast<std::uint16_t>(std::stoi(bound.substr(bound.rfind(':') + 1)));
}

void Listener::watch(PollItems& items) {
  socket_.watch_changes(items);
  waymark::watch(socket_.get(), items);
}

void Listener::follow_connections() {
  while (const std::optional<CurveSocket::Change> change = socket_.next_change()) {
    if (change->event != ZMQ_EVENT_ACCEPTED && change->event != ZMQ_EVENT_DISCONNECTED) continue;
    strangers_.remove(change->connection);
    version_ += callers_.remove_if([&](const Caller& one) { return one.connection == change->connection; });
    if (change->event == ZMQ_EVENT_ACCEPTED) strangers_.push_back(change->connection);
  }
  for (; strangers_.size() > kMaxStrangers; strangers_.pop_front()) socket_.cut(strangers_.front());
}

void Listener::cut_surplus() {
  std::map<CurveKey, std::size_t> counts;
  std::size_t surplus = 0;
  for (auto caller = callers_.begin(); caller != callers_.end(); ++caller) {
    if (++counts[caller->key] <= kKeptForEachKey || ++surplus <= kMaxSurplus) continue;
    socket_.cut(caller->connection);
    callers_.erase(caller);
    return;
  }
}

std::optional<Listener::Call> Listener::next_call() {
  follow_connections();
  std::optional<CurveSocket::Message> message = socket_.next_message();
  if (!message || message->parts.size() != 2) return std::nullopt;
  // The Doorman set this property; a peer's own of the same name cannot replace it.
  const char* user = zmq_msg_gets(message->parts[1].handle(), "User-Id");
  const auto key = to_bytes<CurveKey>(from_hex(user == nullptr ? "" : user));
  if (!key) return std::nullopt;
  if (strangers_.remove(message->connection) != 0) {
    callers_.push_front({message->connection, *key});
    ++version_;
    cut_surplus();
  } else if (const auto caller = std::ranges::find(callers_, message->connection, &Caller::connection);
             caller != callers_.end() && caller->key != *key) {
    // A message can outlive its connection, and be taken for the first of the next to have that number.
    caller->key = *key;
    ++version_;
    cut_surplus();
  }
  return Call{message->parts[0].to_string(), *key, message->parts[1].to_string()};
}

bool Listener::reply(const CallerId& caller, const std::string& bytes) {
  try {
    return socket_.get().send(zmq::buffer(caller), zmq::send_flags::dontwait | zmq::send_flags::sndmore) &&
           socket_.get().send(zmq::buffer(bytes), zmq::send_flags::dontwait);
  } catch (const zmq::error_t& error) {
    if (error.num() != EHOSTUNREACH) throw;
    return false;
  }
}

std::set<CurveKey> Listener::callers() const {
  std::set<CurveKey> keys;
  for (const auto& [connection, key] : callers_) keys.insert(key);
  return keys;
}

void Listener::hang_up_on_all() {
  for (const auto& [connection, key] : callers_) socket_.cut(connection);
}

}  // namespace waymark
