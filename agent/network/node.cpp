#include "network/node.hpp"

#include "os/interfaces.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr Millis kFirstRetry = 10ms;  // ZeroMQ frees a port a moment after its socket has closed.
constexpr int kMaxDoublings = 9;
constexpr Millis kAddressCheck = 60s;

std::vector<Address> addresses_of(const PoolSettings& settings) {
  if (!settings.listen) return {};
  if (settings.address) return {*settings.address};
  if (!settings.listen->wildcard()) return {*settings.listen};
  std::vector<Address> addresses;
  for (std::string& host : os::interface_addresses()) {
    if (addresses.size() == kMaxAddresses || (settings.listen->host == "0.0.0.0" && host.starts_with('[')))
      break;
    addresses.push_back({std::move(host), settings.listen->port});
  }
  if (addresses.empty()) addresses.push_back({"127.0.0.1", settings.listen->port});
  return addresses;
}

}  // namespace

void Node::begin_move(PoolSettings& settings) {
  if (settings.listen && listener_ && listener_->address().port == settings.listen->port) {
    // The port is not free yet, so only the host can be tried.
    const Listener trial(context_, pool_.device(), domain(), {settings.listen->host, 0});
  } else if (settings.listen) {
    settings.listen = next_listener_.emplace(context_, pool_.device(), domain(), *settings.listen).address();
  }
  pool_.set_addresses(addresses_of(settings));
  next_listen_ = Millis::max();
}

void Node::end_move() {
  if (next_listener_) listener_ = std::exchange(next_listener_, std::nullopt);
  next_listen_ = {};
}

void Node::keep_listening(Millis now) {
  const std::optional<Address>& wanted = pool_.settings().listen;
  // A port that is taken is likely to come free, so the card goes on naming it.
  pool_.set_addresses(addresses_of(pool_.settings()));
  if (listener_ && listener_->address() != wanted) listener_.reset();
  try {
    if (wanted && !listener_) listener_.emplace(context_, pool_.device(), domain(), *wanted);
    problem_.clear();
    listen_failures_ = 0;
    next_listen_ = now + kAddressCheck;
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
    next_listen_ = now + kFirstRetry * (1 << std::min(listen_failures_++, kMaxDoublings));
  }
}

void Node::receive(Now now) {
  if (const std::optional<Listener::Call> call = listener_ ? listener_->next_call() : std::nullopt) {
    gossip_.callers().on_message(call->caller, call->key, call->bytes, now);
  }
  std::vector<std::pair<PublicKey, Dial::Event>> events;
  for (auto& [device, dial] : dials_) {
    if (std::optional<Dial::Event> event = dial.next_event()) events.emplace_back(device, *std::move(event));
  }
  for (const auto& [device, event] : events) {
    if (event.kind == Dial::Event::Kind::connected) {
      gossip_.links().on_connected(device);
    } else if (event.kind == Dial::Event::Kind::message) {
      gossip_.links().on_message(device, event.text, now.steady);
    } else {
      gossip_.links().on_lost(device, event.text, now.steady);
    }
  }
}

Millis Node::tick(Now now) {
  if (!pool_.settings().joined) return Millis::max();
  if (now.steady >= next_listen_) keep_listening(now.steady);
  return std::min(next_listen_, gossip_.tick(now));
}

void Node::watch(PollItems& items) {
  if (listener_) listener_->watch(items);
  for (auto& [device, dial] : dials_) dial.watch(items);
}

}  // namespace waymark
