// The members of one pool on a simulated network, with a manual clock. Each runs the agent's own Gossip and
// Profile. A connection delivers in order or breaks, as TCP does. The same seed gives the same run.
#pragma once

#include <deque>

#include "gossip/gossip.hpp"
#include "lab/pools/disk.hpp"
#include "pool/invite.hpp"

namespace waymark::lab {

class Swarm {
 public:
  struct Node final : Transport {
    Node(Swarm& owner, std::size_t number, bool listening)
        : swarm(owner), index(number), listens(listening) {}

    void dial(const Peer& peer) override;
    void hang_up(const PublicKey& to) override;
    void send(const PublicKey& to, const std::string& bytes) override;
    bool reply(const CallerId& caller, const std::string& bytes) override;

    Now now() const { return {swarm.wall() + skew, swarm.clock_}; }
    Replica& replica() const { return pool->replica(); }
    std::string hash() const { return replica().tree().hash(""); }
    std::string name() const { return "node" + std::to_string(index); }

    Swarm& swarm;
    std::size_t index;
    bool listens;
    Disk disk;
    std::unique_ptr<Profile> profile;
    Pool* pool = nullptr;
    std::unique_ptr<Gossip> gossip;  // Empty while it is offline.
    PublicKey device{};
    CurveKey curve{};
    std::size_t door = 0;  // The node that let it in.

    bool stalled = false;  // It does nothing, and what is sent to it waits.
    int side = 0;          // Of a partition. A connection that sends across one goes silent for good.
    Millis skew{};         // Of its wall clock.

    Millis due{};
    std::vector<std::function<void()>> waiting;
  };

  // With a founder, who listens. Every member has this quota.
  explicit Swarm(std::uint64_t seed, std::int64_t quota = kQuotaBytes);

  // Its doors are the inviter, if they listen, and others who do.
  Invite invite(Node& inviter, InvitationKind kind);
  // Through the first door that can be reached. The connection breaks after `answers`. Null if that left the
  // newcomer outside.
  Node* join(const Invite& invite, bool listens, int answers = -1);
  // Both, at once. Throws if the inviter is no door.
  Node& add(Node& inviter, bool listens);

  // One request over a new connection that proves `key`. Empty if there is no answer.
  std::optional<wire::Message> ask(Node& to, const CurveKey& key, const wire::Message& request);

  // Kills the agent, if it runs.
  void stop(Node& node);
  // Starts it from its database, or from a backup of that.
  void start(Node& node, const Backup& backup = nullptr);
  void break_connections(Node& node);

  // `finished` is asked after each event, and can end it early.
  void run(Millis span, const std::function<bool()>& finished = nullptr);
  SyncReport sync(Node& node);
  // Moves the wall clocks alone.
  void leap(Millis span) { leapt_ += span; }

  const Node& first_device(const PublicKey& member) const;
  Instant wall() const;
  Millis clock() const { return clock_; }
  bool converged() const;

  std::deque<Node> nodes;
  Millis most_delay{10};  // A message takes from half of this to all of it.
  // Sees each message as it is sent.
  std::function<void(const Node& from, const Node& to, std::string_view bytes)> tap;

 private:
  using Ends = std::pair<std::size_t, std::size_t>;  // Who dialled, and whom.
  struct Connection {
    std::uint64_t number = 0;
    bool silent = false;
    Millis last_arrival{};
  };

  Node& create(bool listens);
  void open(Node& node, const Backup& backup);
  void enter(Node& node, Pool& pool, bool open);
  void launch(Node& node);
  void step(Node& node);
  Node* find(const PublicKey& device);
  bool carry(Ends ends, Node& to, std::function<void()> deliver);
  void cut(Ends ends);

  Random random_;
  std::int64_t quota_;
  Millis clock_ = std::chrono::seconds(1);
  Millis leapt_{};
  std::uint64_t dials_ = 0;
  std::map<PublicKey, Node*> by_device_;
  std::map<Ends, Connection> connections_;
  std::multimap<Millis, std::pair<Node*, std::function<void()>>> events_;
  std::optional<wire::Message> guest_answer_;
};

}  // namespace waymark::lab
