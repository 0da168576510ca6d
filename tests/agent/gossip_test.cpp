#include "gossip/gossip.hpp"

#include <catch2/catch.hpp>

#include "lab/pools/schedule.hpp"
#include "lab/pools/swarm.hpp"
#include "pool/administration.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

using lab::Swarm;

struct Swarming {
  static RecordKey mark(const Swarm::Node& author, int count = 1) {
    std::vector<Record> records;
    for (; count > 0; --count)
      records.push_back(author.pool->seal_mark({"q", url(result(1)), "", 50}, day_of(kStart), kStart));
    const RecordKey key = records.back().key;
    author.pool->publish(std::move(records));
    return key;
  }

  void expel(const Swarm::Node& node) const {
    const Member& member = *hub.pool->roster().member(node.pool->member());
    remove(*hub.pool, plan_removal(*hub.pool, member, false, false, kStart), kStart);
  }

  Swarm swarm{1};
  Swarm::Node& hub = swarm.nodes.front();
};

}  // namespace

TEST_CASE_METHOD(Swarming, "news passes at once between members who cannot be dialled") {
  const Swarm::Node& author = swarm.add(hub, false);
  swarm.add(hub, false);
  swarm.run(1s);
  mark(author);
  swarm.run(1s);
  CHECK(swarm.converged());
}

TEST_CASE_METHOD(Swarming, "sync waits for those who dial in, and says who failed") {
  const Swarm::Node& caller = swarm.add(hub, false);
  Swarm::Node& offline = swarm.add(hub, true);
  Swarm::Node& stalling = swarm.add(hub, true);
  swarm.run(2s);
  swarm.stop(offline);
  stalling.stalled = true;
  mark(hub, 600);
  std::map<std::string, std::string> problems;
  for (const Outcome& outcome : swarm.sync(hub).outcomes) problems[outcome.name] = outcome.problem;
  CHECK(caller.hash() == hub.hash());
  CHECK(problems == std::map<std::string, std::string>{
                        {"node1", ""}, {"node2", "no answer"}, {"node3", "it did not answer in time"}});
}

TEST_CASE_METHOD(Swarming, "a member who keeps talking and never finishes cannot hold up a sync") {
  Swarm::Node& talker = swarm.add(hub, false);
  swarm.run(1s);
  talker.stalled = true;
  wire::Message compare;
  compare.mutable_compare()->add_branches();
  std::optional<SyncReport> report;
  hub.gossip->sync(hub.now(), [&](SyncReport done) { report = std::move(done); });
  for (int step = 0; step < 7; ++step) {
    swarm.ask(hub, talker.curve, compare);
    swarm.run(10s);
  }
  CHECK(report.value_or(SyncReport()).outcomes.at(0).problem == "it did not finish in time");
}

TEST_CASE_METHOD(Swarming, "a former member repeats a retraction that reached only one who was removed too") {
  Swarm::Node& doomed = swarm.add(hub, true);
  Swarm::Node& author = swarm.add(hub, false);
  const RecordKey key = mark(author);
  swarm.run(2s);
  expel(author);
  swarm.run(2s);
  hub.side = 1;
  expel(doomed);
  author.pool->retract({key}, kStart);
  swarm.run(2min);
  REQUIRE_FALSE(author.replica().has_undelivered());
  hub.side = 0;
  swarm.run(10min);
  REQUIRE(hub.replica().has(key));
  swarm.sync(author);
  CHECK_FALSE(hub.replica().has(key));
}

TEST_CASE_METHOD(Swarming, "a member who hears of a mark from several at once fetches it once") {
  swarm.add(hub, true);
  swarm.add(hub, true);
  const Swarm::Node& listener = swarm.add(hub, false);
  swarm.run(5min);
  std::vector records{hub.pool->seal_mark({"q", url(result(1)), "", 50}, day_of(kStart), kStart)};
  const std::string body = records[0].bytes;
  for (const Swarm::Node& node : swarm.nodes) {
    if (std::vector copy = records; node.listens) node.replica().add(copy);
  }
  int copies = 0;
  swarm.tap = [&](const Swarm::Node& /*from*/, const Swarm::Node& /*to*/, std::string_view bytes) {
    copies += static_cast<int>(bytes.find(body) != std::string_view::npos);
  };
  swarm.run(2s);
  CHECK(listener.hash() == hub.hash());
  CHECK(copies == 1);
}

TEST_CASE("random schedules end in agreement, with nothing lost and nothing brought back") {
  const int seed = GENERATE(range(1, 401));
  INFO("waymark-lab schedules --seed " << seed);
  lab::Happenings happenings;
  CHECK(lab::run_schedule(seed, happenings).empty());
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
