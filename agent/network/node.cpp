#include "network/node.hpp"

#include "os/interfaces.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr Millis kListenRetry = 2s;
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

void Node::listen(PoolSettings& settings) {
  if (!settings.listen) {
    listener_.reset();
  } else if (!listener_ || listener_->address() != *settings.listen) {
    listener_ = Listener(context_, pool_.device(), domain(), *settings.listen);
    settings.listen = listener_->address();
  }
  pool_.set_addresses(addresses_of(settings));
  problem_.clear();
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
  if (now.steady >= next_listen_) {
    PoolSettings settings = pool_.settings();
    try {
      listen(settings);
    } catch (const std::runtime_error& error) {
      // The port is likely to come free, so the card goes on naming it.
      pool_.set_addresses(addresses_of(settings));
      problem_ = error.what();
    }
    next_listen_ = now.steady + (problem_.empty() ? kAddressCheck : kListenRetry);
  }
  return std::min(next_listen_, gossip_.tick(now));
}

void Node::watch(PollItems& items) {
  if (listener_) listener_->watch(items);
  for (auto& [device, dial] : dials_) dial.watch(items);
}

}  // namespace waymark
