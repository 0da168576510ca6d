#include "lab/pools/swarm.hpp"

#include <bit>

#include "pool/content_codec.hpp"
#include "pool/door.hpp"

namespace waymark::lab {
namespace {

using namespace std::chrono_literals;

constexpr Instant kFirstDay{Day(std::chrono::days(20'000))};
constexpr const char* kPoolName = "team";
constexpr const char* kGuest = "guest";  // The caller of Swarm::ask. Any other is "NODE CONNECTION".

}  // namespace

void Swarm::Node::dial(const Peer& peer) {
  Node* to = swarm.find(peer.device);
  if (to == nullptr) return;
  const Ends ends{index, to->index};
  swarm.connections_[ends] = {++swarm.dials_};
  swarm.carry(ends, *to, [this, to, ends] {
    if (to->gossip && to->listens && may_connect(*to->pool, curve, to->now().wall)) {
      swarm.carry(ends, *this, [this, to] { gossip->links().on_connected(to->device); });
    } else {
      swarm.carry(ends, *this,
                  [this, to] { gossip->links().on_lost(to->device, "no answer", swarm.clock_); });
    }
  });
}

void Swarm::Node::hang_up(const PublicKey& to) {
  if (const Node* other = swarm.find(to)) swarm.connections_.erase({index, other->index});
}

void Swarm::Node::send(const PublicKey& to, const std::string& bytes) {
  Node& other = *swarm.find(to);
  const Ends ends{index, other.index};
  if (swarm.tap) swarm.tap(*this, other, bytes);
  swarm.carry(ends, other, [this, &other, ends, bytes] {
    const CallerId id = std::to_string(index) + ' ' + std::to_string(swarm.connections_.at(ends).number);
    other.gossip->callers().on_message(id, curve, bytes, other.now());
  });
}

bool Swarm::Node::reply(const CallerId& caller, const std::string& bytes) {
  if (caller == kGuest) {
    wire::Message message = decode(bytes);
    if (message.has_news()) return false;
    swarm.guest_answer_ = std::move(message);
    return true;
  }
  Node& other = swarm.nodes[std::stoul(caller)];
  const auto connection = swarm.connections_.find({other.index, index});
  if (connection == swarm.connections_.end() ||
      connection->second.number != std::stoul(caller.substr(caller.find(' '))))
    return false;
  if (swarm.tap) swarm.tap(*this, other, bytes);
  return swarm.carry(connection->first, other, [this, &other, bytes] {
    other.gossip->links().on_message(device, bytes, swarm.clock_);
  });
}

Swarm::Swarm(std::uint64_t seed, std::int64_t quota) : random_(seeded_random(seed)), quota_(quota) {
  Node& founder = create(true);
  Pool& pool = founder.profile->prepare_pool();
  pool.found(kPoolName, wall());
  enter(founder, pool, false);
}

const Swarm::Node& Swarm::first_device(const PublicKey& member) const {
  return *std::ranges::find(nodes, member, [](const Node& node) { return node.pool->member(); });
}

Instant Swarm::wall() const { return kFirstDay + clock_ + leapt_; }

Swarm::Node& Swarm::create(bool listens) {
  Node& node = nodes.emplace_back(*this, nodes.size(), listens);
  open(node, nullptr);
  return node;
}

void Swarm::open(Node& node, const Backup& backup) {
  node.profile = node.disk.open(backup, seeded_random(std::bit_cast<std::uint64_t>(draw<8>(random_))));
}

void Swarm::enter(Node& node, Pool& pool, bool open) {
  node.pool = &pool;
  node.device = pool.device().public_key();
  node.curve = curve_key(node.device).value_or(CurveKey());
  by_device_[node.device] = &node;
  launch(node);
  node.profile->enter(pool, {.name = kPoolName, .my_name = node.name()}, wall(), open);
}

void Swarm::launch(Node& node) {
  node.replica().set_quota(quota_);
  if (node.listens) node.pool->set_addresses({{node.name(), 1}});
  node.gossip = std::make_unique<Gossip>(*node.pool, node, node.profile->random());
}

Invite Swarm::invite(Node& inviter, InvitationKind kind) {
  std::vector<Peer> doors = inviter.pool->roster().peers();
  std::ranges::stable_partition(doors, [&](const Peer& peer) { return peer.device == inviter.device; });
  doors.resize(std::min(doors.size(), kMaxDoors));
  return issue_invite(*inviter.pool, std::move(doors), kind, std::chrono::days(7), inviter.now().wall);
}

Swarm::Node* Swarm::join(const Invite& invite, bool listens, int answers) {
  const SigningKey invitation(invite.seed);
  const CurveKey key = curve_key(invitation.public_key()).value_or(CurveKey());
  const auto way_in = std::ranges::find_if(invite.doors, [&](const Peer& peer) {
    const Node* node = find(peer.device);
    return node != nullptr && node->gossip && !node->stalled &&
           may_connect(*node->pool, key, node->now().wall);
  });
  if (way_in == invite.doors.end()) return nullptr;
  Node& door = *find(way_in->device);
  Node& node = create(listens);
  Pool& pool = node.profile->prepare_pool(invite);
  pool.replica().set_quota(quota_);
  const Application application = apply_with(pool, invite, wall());
  wire::Message knock;
  write_admission(application.admission, *knock.mutable_join()->mutable_admission());
  if (application.device) knock.mutable_join()->set_device(application.device->bytes);
  if (ask(door, key, knock).value_or(wire::Message()).has_welcome()) {
    const CurveKey own = curve_key(pool.device().public_key()).value_or(CurveKey());
    Traffic traffic;
    Exchange exchange({pool.replica(), door.device, day_of(wall()), traffic});
    for (std::optional<wire::Message> request; answers-- != 0 && (request = exchange.next());) {
      const std::optional<wire::Message> answer = ask(door, own, *request);
      if (!answer) break;
      exchange.take(*answer);
    }
  }
  if (pool.membership() != Membership::member) {
    nodes.pop_back();
    return nullptr;
  }
  node.side = door.side;
  node.door = door.index;
  enter(node, pool, invite.open);
  return &node;
}

Swarm::Node& Swarm::add(Node& inviter, bool listens) {
  Node* node = join(invite(inviter, InvitationKind::single), listens);
  if (node == nullptr) throw std::invalid_argument("no door let the newcomer in");
  return *node;
}

std::optional<wire::Message> Swarm::ask(Node& to, const CurveKey& key, const wire::Message& request) {
  if (!to.gossip || to.stalled || !may_connect(*to.pool, key, to.now().wall)) return std::nullopt;
  to.gossip->callers().on_message(kGuest, key, encode(request), to.now());
  return std::exchange(guest_answer_, std::nullopt);
}

void Swarm::cut(Ends ends) {
  const auto connection = connections_.find(ends);
  if (connection == connections_.end()) return;
  Node& caller = nodes[ends.first];
  const bool heard = !connection->second.silent && caller.gossip;
  connections_.erase(connection);
  if (heard) caller.gossip->links().on_lost(nodes[ends.second].device, "lost", clock_);
}

void Swarm::break_connections(Node& node) {
  for (const Node& other : nodes) {
    cut({node.index, other.index});
    cut({other.index, node.index});
  }
}

void Swarm::stop(Node& node) {
  node.gossip.reset();
  break_connections(node);
}

void Swarm::start(Node& node, const Backup& backup) {
  stop(node);
  open(node, backup ? backup : node.disk.back_up());
  node.pool = node.profile->memberships().front();
  launch(node);
}

Swarm::Node* Swarm::find(const PublicKey& device) {
  const auto found = by_device_.find(device);
  return found == by_device_.end() ? nullptr : found->second;
}

bool Swarm::carry(Ends ends, Node& to, std::function<void()> deliver) {
  const auto found = connections_.find(ends);
  if (found == connections_.end()) return false;
  Connection& connection = found->second;
  connection.silent |= nodes[ends.first].side != nodes[ends.second].side;
  if (connection.silent) return true;
  const Millis delay = most_delay - Millis(draw_below(random_, most_delay.count() / 2 + 1));
  connection.last_arrival = std::max(connection.last_arrival, clock_ + delay);
  events_.emplace(connection.last_arrival,
                  std::pair(&to, [this, ends, number = connection.number, deliver = std::move(deliver)] {
                    const auto still = connections_.find(ends);
                    if (still != connections_.end() && still->second.number == number) deliver();
                  }));
  return true;
}

// As the agent's network thread does.
void Swarm::step(Node& node) {
  node.due = Millis::max();
  if (node.stalled) return;
  for (const auto& deliver : std::exchange(node.waiting, {})) deliver();
  if (!node.gossip) return;
  node.profile->absorb();
  node.due = node.gossip->tick(node.now());
  if (node.due <= clock_) throw std::logic_error(node.name() + " would never sleep");
}

void Swarm::run(Millis span, const std::function<bool()>& finished) {
  const Millis end = clock_ + span;
  for (Node& node : nodes) step(node);
  while (!finished || !finished()) {
    Node* next = &*std::ranges::min_element(nodes, {}, &Node::due);
    const bool arrives = !events_.empty() && events_.begin()->first <= next->due;
    const Millis time = arrives ? events_.begin()->first : next->due;
    clock_ = std::min(time, end);
    if (time > end) return;
    if (arrives) {
      auto event = events_.extract(events_.begin());
      next = event.mapped().first;
      next->waiting.push_back(std::move(event.mapped().second));
    }
    step(*next);
  }
}

SyncReport Swarm::sync(Node& node) {
  const auto report = std::make_shared<std::optional<SyncReport>>();
  node.gossip->sync(node.now(), [report](SyncReport done) { *report = std::move(done); });
  run(1h, [&] { return report->has_value(); });
  if (!*report) throw std::logic_error(node.name() + "'s sync never ended");
  return report->value_or(SyncReport());
}

bool Swarm::converged() const {
  const std::string first = nodes.front().hash();
  return std::ranges::all_of(nodes, [&](const Node& node) { return node.hash() == first; });
}

}  // namespace waymark::lab
