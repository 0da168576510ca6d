#include "gossip/links.hpp"

#include <algorithm>

#include "network/addresses.hpp"

namespace waymark {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kKeptOpen = 3;
constexpr std::size_t kMaxDialling = 8;
constexpr std::size_t kMaxHints = 3;
constexpr Millis kDialTimeout = 17s;  // The transport gives up sooner, and can say why.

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
    if (link.peer.addresses != peer.addresses) {
      link.is_public = span_of(peer.addresses) == Span::internet;
      link.backoff = {};
      if (link.state == State::closed) link.due = now;
    }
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
  } catch (const std::runtime_error& error) {
    fail(link, std::string(kOwnFault) + " (" + error.what() + ")", now);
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
    link.backoff = {};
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
  // A member who listens is not alone for want of links, and private addresses are mostly on other LANs.
  const bool eager = (link.is_public || !context_.pool.settings().listen) &&
                     select([](const Link& one) { return one.state == State::open; }).empty();
  link.due = now + link.backoff.next(eager ? kLongestPauseAlone : kLongestPause, random_);
  context_.report({link.peer.device, link.peer.name, problem, context_.epoch});
}

void Links::hint(const PublicKey& device, const Address& address, Millis now) {
  const auto found = links_.find(device);
  if (found == links_.end()) return;
  Link& link = found->second;
  const bool known =
      std::ranges::count(link.hints, address) + std::ranges::count(link.peer.addresses, address) != 0;
  if (!known) link.hints.push_back(address);
  if (link.hints.size() > kMaxHints) link.hints.erase(link.hints.begin());
  if (link.state == State::open || (known && link.state == State::dialling)) return;
  close(link);
  link.wanted = true;
  link.due = now;
}

void Links::end_pauses(Millis now) {
  for (auto& [device, link] : links_) {
    link.backoff = {};
    if (link.state == State::closed) link.due = now;
  }
}

void Links::start_afresh(Millis now) {
  for (auto& [device, link] : links_) {
    const bool in_use = link.wanted || link.state != State::closed;
    close(link);
    link.wanted = in_use;
    link.hints.clear();
  }
  end_pauses(now);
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
  // With a link to a member whom anyone can dial, those of one LAN cannot become an island.
  if (const auto anchor = std::ranges::find_if(idle, &Link::is_public); anchor != idle.end()) {
    std::rotate(idle.begin(), anchor, anchor + 1);
  }
  for (; idle.size() > count; idle.pop_back()) {
    close(*idle.back());
    idle.back()->due = now;
  }
  const auto in_use = [](const Link& link) { return link.state != State::closed || link.wanted; };
  const auto fill = [&](std::size_t wanted, bool only_public) {
    const auto fits = [&](const Link& link) { return link.is_public || !only_public; };
    std::size_t used = select([&](const Link& link) { return fits(link) && in_use(link); }).size();
    if (used >= wanted) return;
    auto spare = select([&](const Link& link) { return fits(link) && !in_use(link) && link.due <= now; });
    for (; used < wanted && !spare.empty(); ++used, spare.pop_back()) {
      std::swap(spare[draw_below(random_, spare.size())], spare.back());
      spare.back()->wanted = true;
    }
  };
  fill(std::min<std::size_t>(count, 1), true);
  fill(count, false);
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
      std::ranges::copy_if(link.hints, std::back_inserter(peer.addresses), [&](const Address& hint) {
        return std::ranges::count(link.peer.addresses, hint) == 0;
      });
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
