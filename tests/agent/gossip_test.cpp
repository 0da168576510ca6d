#include "gossip/gossip.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

// Members on a simulated network with a manual clock. A connection delivers in order or breaks, as TCP does.
class Swarm {
 public:
  struct Node final : Transport {
    Node(Swarm& owner, std::size_t number) : swarm(owner), index(number), person(number + 1) {}

    void dial(const Peer& peer) override { swarm.dial(*this, swarm.find(peer.device)); }
    void hang_up(const PublicKey& device) override {
      swarm.connections_.erase({index, swarm.find(device).index});
    }
    void send(const PublicKey& device, const std::string& bytes) override {
      Node& to = swarm.find(device);
      swarm.carry({index, to.index}, [this, &to, bytes] {
        to.gossip->callers().on_message(std::to_string(index), curve(), bytes, swarm.now());
      });
    }
    bool reply(const CallerId& caller, const std::string& bytes) override {
      Node& to = swarm.nodes[std::stoul(caller)];
      return swarm.carry({to.index, index}, [this, &to, bytes] {
        to.gossip->links().on_message(device(), bytes, swarm.clock_);
      });
    }

    const PublicKey& device() const { return person.pool->device().public_key(); }
    CurveKey curve() const { return curve_key(device()).value_or(CurveKey()); }
    std::string hash() const { return person.pool->replica().tree().hash(""); }
    void mark(int count = 1) const {
      for (; count > 0; --count)
        person.pool->publish({person.pool->seal_mark({"q", url(result(1)), "", 50}, day_of(kStart), kStart)});
    }

    Swarm& swarm;
    std::size_t index;
    Person person;
    std::unique_ptr<Gossip> gossip;  // Empty while it is offline.
    bool stalled = false;
  };

  Node& add(bool listens, Node* inviter) {
    Node& node = nodes.emplace_back(*this, nodes.size());
    const std::string name = "node" + std::to_string(node.index);
    inviter == nullptr ? node.person.found(name) : node.person.join(inviter->person, name);
    if (listens) node.person.pool->set_addresses({{name, 1}});
    node.person.pool->announce(kStart);
    if (inviter != nullptr) lab::exchange(node.person.pool->replica(), inviter->person.pool->replica());
    start(node);
    return node;
  }

  static void start(Node& node) {
    node.gossip = std::make_unique<Gossip>(*node.person.pool, node, node.person.profile.random());
  }

  void stop(Node& node) {
    node.gossip.reset();
    for (Node& other : nodes) {
      connections_.erase({node.index, other.index});
      if (other.gossip && connections_.contains({other.index, node.index})) {
        other.gossip->links().on_lost(node.device(), "lost", clock_);
      }
    }
  }

  void run(Millis span) {
    for (const Millis end = clock_ + span; clock_ < end;) {
      Millis due = end;
      for (Node& node : nodes) {
        if (node.gossip) due = std::min(due, node.gossip->tick(now()));
      }
      REQUIRE(due > clock_);
      clock_ = in_flight_.empty() ? due : clock_ + 10ms;
      for (const auto& deliver : std::exchange(in_flight_, {})) deliver();
    }
  }

  SyncReport sync(Node& node) {
    std::optional<SyncReport> report;
    node.gossip->sync(now(), [&](SyncReport done) { report = std::move(done); });
    for (int step = 0; step < 600 && !report; ++step) run(100ms);
    REQUIRE(report);
    return report.value_or(SyncReport());
  }

  Now now() const { return {kStart, clock_}; }

  bool converged() const {
    return std::ranges::all_of(nodes, [&](const Node& node) { return node.hash() == nodes[0].hash(); });
  }

  std::deque<Node> nodes;

 private:
  using Ends = std::pair<std::size_t, std::size_t>;

  Node& find(const PublicKey& device) { return *std::ranges::find(nodes, device, &Node::device); }

  void dial(Node& from, Node& to) {
    connections_[{from.index, to.index}] = ++dials_;
    carry({from.index, to.index}, [this, &from, &to] {
      if (to.gossip && may_connect(*to.person.pool, from.curve(), kStart)) {
        from.gossip->links().on_connected(to.device());
      } else {
        from.gossip->links().on_lost(to.device(), "no answer", clock_);
      }
    });
  }

  bool carry(Ends ends, std::function<void()> deliver) {
    if (!connections_.contains(ends)) return false;
    if (nodes[ends.first].stalled || nodes[ends.second].stalled) return true;
    in_flight_.emplace_back([this, ends, dial = connections_[ends], deliver = std::move(deliver)] {
      if (connections_.contains(ends) && connections_[ends] == dial) deliver();
    });
    return true;
  }

  Millis clock_ = 1s;
  int dials_ = 0;
  std::map<Ends, int> connections_;
  std::vector<std::function<void()>> in_flight_;
};

}  // namespace

TEST_CASE("news passes at once between members who cannot be dialled") {
  Swarm swarm;
  Swarm::Node& hub = swarm.add(true, nullptr);
  const Swarm::Node& author = swarm.add(false, &hub);
  swarm.add(false, &hub);
  swarm.run(1s);
  author.mark();
  swarm.run(1s);
  CHECK(swarm.converged());
}

TEST_CASE("sync waits for those who dial in, and says who failed") {
  Swarm swarm;
  Swarm::Node& hub = swarm.add(true, nullptr);
  const Swarm::Node& caller = swarm.add(false, &hub);
  Swarm::Node& offline = swarm.add(true, &hub);
  Swarm::Node& stalling = swarm.add(true, &hub);
  swarm.run(2s);
  swarm.stop(offline);
  stalling.stalled = true;
  hub.mark(600);
  std::map<std::string, std::string> problems;
  for (const Outcome& outcome : swarm.sync(hub).outcomes) problems[outcome.name] = outcome.problem;
  CHECK(caller.hash() == hub.hash());
  CHECK(problems == std::map<std::string, std::string>{
                        {"node1", ""}, {"node2", "no answer"}, {"node3", "it did not answer in time"}});
}

TEST_CASE("a member who keeps talking and never finishes cannot hold up a sync") {
  Swarm swarm;
  Swarm::Node& hub = swarm.add(true, nullptr);
  Swarm::Node& talker = swarm.add(false, &hub);
  swarm.run(1s);
  talker.stalled = true;
  wire::Message compare;
  compare.mutable_compare()->add_branches();
  std::optional<SyncReport> report;
  hub.gossip->sync(swarm.now(), [&](SyncReport done) { report = std::move(done); });
  for (int step = 0; step < 7; ++step) {
    hub.gossip->callers().on_message("1", talker.curve(), encode(compare), swarm.now());
    swarm.run(10s);
  }
  CHECK(report.value_or(SyncReport()).outcomes.at(0).problem == "it did not finish in time");
}

TEST_CASE("replicas converge through random joins, marks, crashes and stalls") {
  std::mt19937 random(GENERATE(range(0, 25)));
  Swarm swarm;
  swarm.add(true, nullptr);
  for (int step = 0; step < 60; ++step) {
    Swarm::Node& node = swarm.nodes[random() % swarm.nodes.size()];
    const auto choice = random() % 10;
    if (choice < 2 && swarm.nodes.size() < 9) {
      swarm.add(random() % 3 == 0, node.person.pool->addresses().empty() ? &swarm.nodes[0] : &node);
    } else if (choice < 4) {
      node.gossip ? swarm.stop(node) : Swarm::start(node);
    } else if (choice < 5) {
      node.stalled = !node.stalled;
    } else {
      node.mark(static_cast<int>(1 + random() % 10));
    }
    swarm.run(Millis(1 + random() % (random() % 2 == 0 ? 60 : 30'000)));
  }
  for (Swarm::Node& node : swarm.nodes) {
    node.stalled = false;
    if (!node.gossip) Swarm::start(node);
  }
  swarm.run(20min);
  CHECK(swarm.converged());
  CHECK(swarm.nodes[0].person.pool->roster().size() == swarm.nodes.size());
}

TEST_CASE("an invitation's key opens the door and nothing else") {
  struct Recorder final : Transport {
    void dial(const Peer& /*peer*/) override {}
    void hang_up(const PublicKey& /*device*/) override {}
    void send(const PublicKey& /*device*/, const std::string& /*bytes*/) override {}
    bool reply(const CallerId& /*caller*/, const std::string& bytes) override {
      return (last = decode(bytes)), true;
    }
    wire::Message last;
  } transport;
  Person founder;
  founder.found("founder");
  const Invite invite = issue_invite(*founder.pool, {{founder.pool->device().public_key()}},
                                     InvitationKind::single, std::chrono::days(1), kStart);
  const CurveKey key = curve_key(SigningKey(invite.seed).public_key()).value_or(CurveKey());
  CHECK(may_connect(*founder.pool, key, kStart));
  CHECK_FALSE(may_connect(*founder.pool, key, kStart + 48h));
  CHECK_FALSE(may_connect(*founder.pool, CurveKey{1}, kStart));

  Gossip gossip(*founder.pool, transport, founder.profile.random());
  wire::Message compare;
  compare.mutable_compare()->add_branches();
  gossip.callers().on_message("guest", key, encode(compare), {kStart, 1s});
  CHECK(transport.last.refusal().reason() == "only members may ask that");
}
