#include "gossip/links.hpp"

#include <algorithm>

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeptOpen = 3;
constexpr std::size_t kMaxDialling = 8;
constexpr Millis kDialTimeout = 5s;
constexpr Millis kFirstRetry = 1s;
constexpr int kMaxDoublings = 8;

}  // namespace

std::vector<Links::Link*> Links::select(const std::function<bool(const Link&)>& wanted) {
  std::vector<Link*> found;
  for (auto& [device, link] : links_) {
    if (wanted(link)) found.push_back(&link);
  }
  return found;
}

void Links::follow_roster(Millis now) {
  const Roster& roster = context_.pool.roster();
  if (std::exchange(roster_version_, roster.version()) == roster.version()) return;
  std::map<PublicKey, Link> gone = std::exchange(links_, {});
  for (Peer& peer : roster.peers()) {
    if (peer.device == context_.pool.device().public_key()) continue;
    links_.insert(gone.extract(peer.device));
    Link& link = links_[peer.device];
    if (link.state == State::closed && link.peer.addresses != peer.addresses) link.due = now;
    link.parting = false;
    link.peer = std::move(peer);
  }
  for (auto& [device, link] : gone) {
    if (roster.has_ended(device)) {
      link.wanted |= !std::exchange(link.parting, true) && !link.exchange;
      links_.emplace(device, std::move(link));
    } else {
      fail(link, "it no longer listens", now);
    }
  }
}

void Links::on_connected(const PublicKey& device) {
  if (const auto link = links_.find(device); link != links_.end()) link->second.state = State::open;
}

void Links::on_message(const PublicKey& device, std::string_view bytes, Millis now) {
  const auto found = links_.find(device);
  if (found == links_.end() || found->second.state != State::open) return;
  Link& link = found->second;
  try {
    const wire::Message message = decode(bytes);
    if (message.has_news()) {
      link.last_news = message.news().number();
      link.wanted |= !link.parting;
    } else if (link.exchange) {
      link.exchange->take(message);
      advance(link, now);
    }
  } catch (const std::exception& error) {
    fail(link, error.what(), now);
  }
}

void Links::on_lost(const PublicKey& device, const std::string& problem, Millis now) {
  if (const auto link = links_.find(device); link != links_.end()) fail(link->second, problem, now);
}

void Links::advance(Link& link, Millis now) {
  if (!link.exchange) return;
  Meeting& meeting = link.exchange->meeting();
  context_.patience.charge(meeting, now);
  std::optional<wire::Message> request = link.exchange->next();
  link.due = now + kAnswerTimeout;
  if (!request) {
    request.emplace().mutable_done()->set_number(link.covers);
    const std::chrono::days clock = meeting.clock.value_or(std::chrono::days(0));
    link.exchange.reset();
    link.failures = 0;
    context_.report({link.peer.device, link.peer.name, "", link.epoch, clock});
  }
  context_.transport.send(link.peer.device, encode(*std::move(request)));
}

void Links::close(Link& link) {
  if (link.state != State::closed) context_.transport.hang_up(link.peer.device);
  link.state = State::closed;
  link.wanted = false;
  link.exchange.reset();
  link.last_news = 0;
}

void Links::fail(Link& link, const std::string& problem, Millis now) {
  close(link);
  const Millis pause = kFirstRetry * (1 << std::min(link.failures++, kMaxDoublings));
  link.due = now + pause / 2 + Millis(draw_below(random_, pause.count()));
  context_.report({link.peer.device, link.peer.name, problem, context_.epoch});
}

void Links::hint(const PublicKey& device, const Address& address, Millis now) {
  const auto found = links_.find(device);
  if (found == links_.end() || found->second.hint == address) return;
  Link& link = found->second;
  link.hint = address;
  if (link.state == State::open) return;
  close(link);
  link.wanted = true;
  link.due = now;
}

void Links::start_afresh(Millis now) {
  for (auto& [device, link] : links_) {
    const bool in_use = link.wanted || link.state != State::closed;
    close(link);
    link.wanted = in_use;
    link.hint.reset();
    link.failures = 0;
    link.due = now;
  }
}

void Links::want_open() {
  for (auto& [device, link] : links_) link.wanted |= link.state == State::open && !link.parting;
}

void Links::want_random(Millis now) {
  const auto choices = select(
      [&](const Link& link) { return !link.parting && (link.state != State::closed || link.due <= now); });
  if (!choices.empty()) choices[draw_below(random_, choices.size())]->wanted = true;
}

std::vector<PublicKey> Links::want_all() {
  std::vector<PublicKey> devices;
  for (auto& [device, link] : links_) {
    link.wanted |= !link.parting;
    devices.push_back(device);
  }
  return devices;
}

void Links::keep_a_few(std::size_t count, Millis now) {
  auto idle =
      select([](const Link& link) { return link.state == State::open && !link.exchange && !link.wanted; });
  std::ranges::sort(idle, std::greater(), &Link::opened);
  for (; idle.size() > count; idle.pop_back()) {
    close(*idle.back());
    idle.back()->due = now;
  }
  auto spare = select(
      [&](const Link& link) { return link.state == State::closed && !link.wanted && link.due <= now; });
  const auto in_use = select([](const Link& link) { return link.state != State::closed || link.wanted; });
  for (std::size_t used = in_use.size(); used < count && !spare.empty(); ++used) {
    std::swap(spare[draw_below(random_, spare.size())], spare.back());
    spare.back()->wanted = true;
    spare.pop_back();
  }
}

Millis Links::tick(Millis now, bool resting) {
  follow_roster(now);
  for (Link* link : select([&](const Link& one) { return one.awaiting() && one.due <= now; })) {
    fail(*link, "it did not answer in time", now);
  }
  const auto is_told = [](const Link& link) { return link.parting && !link.wanted && !link.awaiting(); };
  for (Link* link : select([&](const Link& one) { return is_told(one) || (resting && !one.exchange); })) {
    close(*link);
    link->due = now;
  }
  std::erase_if(links_, [&](const auto& entry) { return is_told(entry.second); });
  keep_a_few(resting ? 0 : kKeptOpen, now);
  std::size_t dialling = select([](const Link& link) { return link.state == State::dialling; }).size();
  Millis due = Millis::max();
  for (auto& [device, link] : links_) {
    if (link.wanted && link.state == State::closed && dialling < kMaxDialling) {
      ++dialling;
      link.state = State::dialling;
      link.opened = now;
      link.due = now + kDialTimeout;
      Peer peer = link.peer;
      if (link.hint && std::ranges::count(peer.addresses, *link.hint) == 0)
        peer.addresses.push_back(*link.hint);
      context_.transport.dial(peer);
    } else if (link.wanted && link.state == State::open && !link.exchange) {
      link.wanted = false;
      link.epoch = context_.epoch;
      link.covers = link.last_news;
      link.exchange.emplace(
          Meeting{context_.pool.replica(), device, day_of(context_.wall), context_.traffic});
      try {
        advance(link, now);
      } catch (const std::invalid_argument& error) {
        fail(link, error.what(), now);
      }
    }
    if (link.awaiting() || (link.state == State::closed && link.due > now)) due = std::min(due, link.due);
  }
  return due;
}

bool Links::expects(const PublicKey& device) const {
  const auto link = links_.find(device);
  return link != links_.end() && (link->second.wanted || link->second.awaiting());
}

bool Links::connected(const PublicKey& device) const {
  const auto link = links_.find(device);
  return link != links_.end() && link->second.state == State::open;
}

bool Links::busy() const {
  return std::ranges::any_of(links_, [](const auto& entry) { return entry.second.exchange.has_value(); });
}

}  // namespace waymark
