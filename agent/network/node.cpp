#include "network/node.hpp"

#include "network/addresses.hpp"

namespace waymark {
namespace {

bool has_other_devices(const Roster& roster) {
  std::size_t devices = 0;
  for (const Member& member : roster.members()) devices += member.devices.size();
  return devices > 1;
}

}  // namespace

Reachability Node::reachability() const {
  Reachability all{.active = pool_.needs_network(),
                   .listen = pool_.settings().listen,
                   .addresses = pool_.addresses(),
                   .problem = reception_.problem()};
  const Listener* listener = reception_.listener();
  const std::set<CurveKey> callers = listener == nullptr ? std::set<CurveKey>() : listener->callers();
  for (Reach& reach : gossip_.reach()) {
    const auto dial = dials_.find(reach.peer.device);
    // The sockets know at once when a caller has gone; the protocol only when it next has news.
    reach.connected =
        (dial != dials_.end() && dial->second.connected()) ||
        (!callers.empty() && callers.contains(curve_key(reach.peer.device).value_or(CurveKey())));
    Contact& contact = all.contacts.emplace_back(Contact{std::move(reach)});
    if (const auto latest = dialled_.find(contact.reach.peer.device);
        latest != dialled_.end() && contact.listens()) {
      contact.obstacle = latest->second.obstacle;
      // It may have dialled this member since, which says nothing for the way back.
      if (contact.obstacle != Obstacle::none) contact.reach.problem = latest->second.text;
    }
  }
  return all;
}

bool Node::undecided() const {
  return std::ranges::any_of(dials_, [&](const auto& entry) { return !dialled_.contains(entry.first); });
}

void Node::adapt(os::NetworkChange change, Millis now) {
  if (change == os::NetworkChange::lost) {
    gossip_.links().start_afresh(now);
    if (Listener* listener = reception_.listener()) listener->hang_up_on_all();
  } else {
    gossip_.links().end_pauses(now);
  }
  reception_.review();
  discovery_.start_afresh();
}

void Node::hang_up(const PublicKey& device) {
  dials_.erase(device);
  ++dial_changes_;
}

void Node::take(const PublicKey& device, const Dial::Event& event, Now now) {
  if (event.kind == Dial::Event::Kind::message) {
    gossip_.links().on_message(device, event.text, now.steady);
    return;
  }
  dialled_[device] = event;
  ++dial_changes_;
  if (event.kind == Dial::Event::Kind::connected) {
    gossip_.links().on_connected(device);
  } else {
    gossip_.links().on_lost(device, event.text, now.steady);
  }
}

void Node::receive(Now now) {
  Listener* listener = reception_.listener();
  if (const std::optional<Listener::Call> call = listener == nullptr ? std::nullopt : listener->next_call()) {
    gossip_.callers().on_message(call->caller, call->key, call->bytes, now);
  }
  std::vector<std::pair<PublicKey, Dial::Event>> events;
  for (auto& [device, dial] : dials_) {
    if (std::optional<Dial::Event> event = dial.next_event()) events.emplace_back(device, *std::move(event));
  }
  for (const auto& [device, event] : events) take(device, event, now);
  for (const auto& [device, address] : discovery_.receive(now))
    gossip_.links().hint(device, address, now.steady);
}

void Node::direct_discovery(Millis now) {
  const Listener* listener = reception_.listener();
  const Situation situation{
      .roster = pool_.roster().version(),
      .dials = dial_changes_,
      .callers = listener == nullptr ? 0 : listener->version(),
      .listening = listener == nullptr ? std::nullopt : std::optional(listener->address()),
      .active = pool_.needs_network()};
  if (std::exchange(situation_, situation) == situation) return;
  Discovery::Task task{.alone = true};
  for (const Contact& contact : situation.active ? reachability().contacts : std::vector<Contact>()) {
    const Reach& reach = contact.reach;
    task.alone &= !reach.connected;
    // A device that turns this one away has been found.
    if (!reach.connected && contact.obstacle != Obstacle::none && contact.obstacle != Obstacle::not_known &&
        std::ranges::any_of(reach.peer.addresses, is_private)) {
      task.missing.insert(reach.peer.device);
    }
  }
  if (situation.listening && situation.listening->wildcard() && has_other_devices(pool_.roster()))
    task.serving = situation.listening;
  discovery_.assign(std::move(task), now);
}

Millis Node::tick(Now now) {
  if (!pool_.settings().joined) return Millis::max();
  const bool needed = pool_.needs_network();
  const std::vector<Address> before = pool_.addresses();
  Millis due = reception_.tick(now.steady);
  if (needed && pool_.addresses() != before) pool_.announce(now.wall);
  due = std::min(due, gossip_.tick(now));
  if (needed != pool_.needs_network()) due = now.steady;
  direct_discovery(now.steady);
  return std::min(due, discovery_.tick(now));
}

void Node::watch(PollItems& items) {
  reception_.watch(items);
  discovery_.watch(items);
  for (auto& [device, dial] : dials_) dial.watch(items);
}

}  // namespace waymark
