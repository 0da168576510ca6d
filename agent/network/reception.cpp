#include "network/reception.hpp"

#include <atomic>

#include "network/addresses.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr Millis kFirstRetry = 10ms;  // ZeroMQ frees a port a moment after its socket has closed.
constexpr int kMaxDoublings = 9;

std::string new_domain() {
  static std::atomic<std::uint64_t> count = 0;
  return std::to_string(++count);
}

}  // namespace

Reception::Reception(zmq::context_t& context, Pool& pool)
    : context_(context), pool_(pool), domain_(new_domain()) {}

std::unique_ptr<Listener> Reception::make_listener(const Address& address) const {
  return std::make_unique<Listener>(context_, pool_.device(), domain_, address);
}

std::vector<Address> Reception::addresses_for(const PoolSettings& settings) const {
  if (!settings.listen) return {};
  if (settings.address) return {*settings.address};
  if (!settings.listen->wildcard()) return {*settings.listen};
  if (std::vector<Address> chosen = choose_addresses(*settings.listen, os::local_addresses());
      !chosen.empty()) {
    return chosen;
  }
  // A machine that is offline is likely to come back where it was.
  const MemberDevice* self = pool_.roster().device(pool_.device().public_key());
  if (const Card card = self == nullptr ? Card() : self->card.value_or(Card());
      !card.addresses.empty() && card.addresses[0].port == settings.listen->port) {
    return card.addresses;
  }
  return {{"127.0.0.1", settings.listen->port}};
}

void Reception::begin_move(PoolSettings& settings, const std::string& host) {
  if (settings.listen && listener_ && listener_->address().port == settings.listen->port) {
    // The port is not free yet, so only the host can be tried.
    make_listener({host, 0});
  } else if (settings.listen) {
    next_listener_ = make_listener({host, settings.listen->port});
    settings.listen->port = next_listener_->address().port;
  }
  pool_.set_addresses(addresses_for(settings));
  lookup_.reset();
  moving_ = true;
}

void Reception::end_move() {
  if (next_listener_) listener_ = std::move(next_listener_);
  moving_ = false;
  failures_ = 0;
  review();
}

void Reception::listen(const Address& wanted) {
  Address address = wanted;
  if (std::optional<os::Lookup> done = std::exchange(lookup_, std::nullopt))
    address.host = done->take().front();
  if (listener_ &&
      (listener_->address() != address || (!address.wildcard() && !os::has_address(address.host)))) {
    listener_.reset();
  }
  if (!listener_) listener_ = make_listener(address);
}

Millis Reception::tick(Millis now) {
  if (moving_) return Millis::max();
  const std::optional<Address> wanted = pool_.needs_network() ? pool_.settings().listen : std::nullopt;
  if (!wanted) {
    listener_.reset();
    lookup_.reset();
    problem_.clear();
    pool_.set_addresses({});
    review();
    return Millis::max();
  }
  if (lookup_ ? !lookup_->done() : now < due_) return lookup_ ? Millis::max() : due_;
  // A port that is taken is likely to come free, so the card goes on naming it.
  pool_.set_addresses(addresses_for(pool_.settings()));
  if (!lookup_ && !wanted->wildcard() && !os::ip_of_host(wanted->host)) {
    lookup_.emplace(wanted->host);
    if (!listener_ && problem_.empty()) problem_ = "the name " + wanted->host + " has not resolved yet";
    return Millis::max();
  }
  try {
    listen(*wanted);
    problem_.clear();
    failures_ = 0;
    due_ = Millis::max();
  } catch (const std::runtime_error& error) {
    // A name server that is down is no reason to stop listening.
    problem_ = listener_ ? "" : error.what();
    due_ = now + kFirstRetry * (1 << std::min(failures_++, kMaxDoublings));
  }
  return due_;
}

void Reception::watch(PollItems& items) {
  if (listener_) listener_->watch(items);
  if (lookup_) waymark::watch(lookup_->get(), items);
}

}  // namespace waymark
