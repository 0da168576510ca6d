#include <fmt/format.h>

#include "network/sockets.hpp"
#include "os/lookup.hpp"
#include "os/tcp_probe.hpp"

namespace waymark {
namespace {

// For the connection, and again for the handshake. TCP sends its first packet four times in this long.
constexpr std::chrono::seconds kPatience(8);
constexpr std::size_t kMaxToldAddresses = 3;

using Until = os::TcpProbe::Until;

}  // namespace

// One address, at one of three stages, or at none when it is over.
struct Dial::Attempt {
  Address address;   // As the card has it.
  std::string host;  // What its name stands for.
  std::optional<os::Lookup> lookup;
  std::unique_ptr<CurveSocket> socket;
  std::optional<os::TcpProbe> probe;  // ZeroMQ does not say why it could not connect.
  // How it failed, or will have if nothing more happens.
  Obstacle obstacle = Obstacle::none;
  std::string problem;

  bool over() const { return !lookup && !socket && !probe; }

  void blame(Obstacle cause, fmt::format_string<std::string> text) {
    obstacle = cause;
    problem = fmt::format(text, address.text());
  }

  void blame(const std::error_code& error) {
    if (!error || error == std::errc::connection_refused) {
      blame(Obstacle::refused, "{} refused the connection");
    } else if (error == std::errc::connection_reset) {
      blame(Obstacle::hung_up, "{} takes the connection and closes it");
    } else if (error == std::errc::timed_out) {
      blame(Obstacle::timed_out, "{} timed out");
    } else {
      blame(Obstacle::no_route, "there is no route to {}");
      if (error != std::errc::host_unreachable) problem += " (" + error.message() + ")";
    }
  }
};

Dial::Dial(zmq::context_t& context, const SigningKey& self, const Peer& peer)
    : context_(context),
      secret_(self.curve_secret()),
      own_key_(curve_key(self.public_key()).value_or(CurveKey())),
      peer_key_(curve_key(peer.device).value_or(CurveKey())) {
  for (const Address& address : peer.addresses) start(address, address.host);
  // With nothing under way, nothing else would end the caller's poll.
  deadline_.emplace(std::ranges::all_of(attempts_, &Attempt::over) ? std::chrono::seconds(1) : kPatience);
}

Dial::~Dial() = default;

void Dial::start(const Address& address, const std::string& host) {
  Attempt& attempt = attempts_.emplace_back();
  attempt.address = address;
  attempt.host = host;
  try {
    if (!os::ip_of_host(host)) {
      attempt.lookup.emplace(host);
      attempt.obstacle = Obstacle::unresolved;
      attempt.problem = "the name " + host + " does not resolve (no name server answers)";
      return;
    }
    auto socket = std::make_unique<CurveSocket>(context_, zmq::socket_type::dealer, secret_, host);
    socket->get().set(zmq::sockopt::curve_publickey, view(own_key_));
    socket->get().set(zmq::sockopt::curve_serverkey, view(peer_key_));
    socket->get().connect("tcp://" + Address{host, address.port}.text());
    attempt.socket = std::move(socket);
    attempt.blame(std::make_error_code(std::errc::timed_out));
  } catch (const std::exception& error) {
    attempt.problem = "cannot dial " + address.text() + ": " + error.what();
  }
}

void Dial::watch(PollItems& items) {
  if (socket_) {
    socket_->watch_changes(items);
    waymark::watch(socket_->get(), items);
  }
  if (deadline_) waymark::watch(deadline_->get(), items);
  for (Attempt& attempt : attempts_) {
    if (attempt.lookup) waymark::watch(attempt.lookup->get(), items);
    if (attempt.socket) attempt.socket->watch_changes(items);
    if (attempt.probe) {
      waymark::watch(attempt.probe->get(), items,
                     attempt.probe->until() == Until::greeted ? ZMQ_POLLIN : ZMQ_POLLOUT);
    }
  }
}

void Dial::follow_socket(Attempt& attempt) {
  while (attempt.socket) {
    const std::optional<CurveSocket::Change> change = attempt.socket->next_change();
    if (!change) return;
    if (change->event == ZMQ_EVENT_CONNECTED) {
      attempt.blame(Obstacle::silent, "{} takes the connection and does not answer");
      deadline_.emplace(kPatience);
      continue;
    }
    std::unique_ptr<CurveSocket> ended = std::move(attempt.socket);
    if (change->event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      socket_ = std::move(ended);
    } else if (change->event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
      attempt.obstacle = Obstacle::not_known;
    } else if (change->event == ZMQ_EVENT_DISCONNECTED) {
      attempt.blame(Obstacle::wrong_key, "what answers at {} does not have the member's key");
      // Unless nothing answers at all: an agent greets whoever connects.
      attempt.probe.emplace(attempt.host, attempt.address.port, Until::greeted);
    } else {
      attempt.probe.emplace(attempt.host, attempt.address.port, Until::connected);
    }
  }
}

void Dial::follow(Attempt& attempt) {
  try {
    if (attempt.lookup && attempt.lookup->done()) {
      for (const std::string& host : attempt.lookup->take()) start(attempt.address, host);
      attempt = {};
    }
    follow_socket(attempt);
  } catch (const std::runtime_error& error) {
    attempt.lookup.reset();
    attempt.problem = error.what();
  }
  if (const std::optional<std::error_code> result = attempt.probe ? attempt.probe->result() : std::nullopt) {
    if (*result || attempt.probe->until() == Until::connected) attempt.blame(*result);
    attempt.probe.reset();
  }
}

Dial::Event Dial::failure() const {
  std::vector<const Attempt*> failed;
  for (const Attempt& attempt : attempts_) {
    if (attempt.obstacle == Obstacle::not_known) {
      return {Event::Kind::refused, "it does not know this member", attempt.obstacle};
    }
    if (!attempt.problem.empty()) failed.push_back(&attempt);
  }
  if (failed.empty()) return {Event::Kind::lost, "it has no address"};
  std::ranges::stable_sort(failed, std::greater(), &Attempt::obstacle);
  std::vector<Address> told;
  std::vector<std::string> problems;
  for (const Attempt* attempt : failed) {
    if (told.size() == kMaxToldAddresses || std::ranges::count(told, attempt->address) != 0) continue;
    told.push_back(attempt->address);
    problems.push_back(attempt->problem);
  }
  return {Event::Kind::lost, fmt::format("{}", fmt::join(problems, "; ")), failed.front()->obstacle};
}

std::optional<Dial::Event> Dial::next_event() {
  if (socket_) {
    if (const auto message = socket_->next_message())
      return Event{Event::Kind::message, message->parts[0].to_string()};
    return socket_->next_change() ? std::optional(Event{Event::Kind::lost, "the connection was lost"})
                                  : std::nullopt;
  }
  for (Attempt& attempt : attempts_) {
    follow(attempt);
    if (attempt.obstacle == Obstacle::not_known) return failure();
    if (!socket_) continue;
    attempts_.clear();
    deadline_.reset();
    return Event{Event::Kind::connected};
  }
  if (std::ranges::all_of(attempts_, &Attempt::over) || (deadline_ && deadline_->rung())) return failure();
  return std::nullopt;
}

void Dial::send(const std::string& bytes) {
  // A peer that takes nothing more is dropped when its answer is overdue.
  if (socket_) socket_->get().send(zmq::buffer(bytes), zmq::send_flags::dontwait);
}

}  // namespace waymark
