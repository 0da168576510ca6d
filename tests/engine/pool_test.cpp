#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "schemas/records.pb.h"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

namespace {

struct Founded {
  Founded() { founder.found("founder"); }

  const PoolKey& key() const { return founder.pool->replica().pool(); }
  Invite invite() {
    return issue_invite(*founder.pool, {{founder.pool->device().public_key(), "", {{"127.0.0.1", 1}}}},
                        InvitationKind::single, std::chrono::days(7), kStart);
  }
  static bool admits(Pool& door, Person& newcomer, const Invite& invitation, Instant now = kStart) try {
    admit(door, apply_with(newcomer.profile.prepare_pool(invitation), invitation, now), now);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
  std::size_t add(Record record) {
    std::vector<Record> records{std::move(record)};
    return founder.pool->replica().add(records).records;
  }

  Person founder{1};
  Random random = seeded_random(9);
  Mark mark{"link order", url(result(9)), "Title", 80};
};

}  // namespace

TEST_CASE_METHOD(Founded, "a record opens only as it was signed, and only in its pool") {
  const Record record = founder.pool->seal_mark(mark, day_of(kStart), kStart);
  const Record opened = open_record(key(), record.bytes).value_or(Record());
  CHECK(opened.key == record.key);
  CHECK(opened.bytes == record.bytes);
  CHECK(std::get<Mark>(opened.content).title == "Title");
  CHECK_FALSE(open_record(draw<32>(random), record.bytes));
  for (std::size_t at = 0; at < record.bytes.size(); ++at) {
    std::string changed = record.bytes;
    changed[at] ^= 1;
    REQUIRE_FALSE(open_record(key(), changed));
    REQUIRE_FALSE(open_record(key(), record.bytes.substr(0, at)));
  }
  CHECK(open_record(key(), record.bytes + "\x7a\x03pad").value_or(Record()).bytes == record.bytes);
}

TEST_CASE_METHOD(Founded, "equal marks share no hash, so an erased body cannot be guessed") {
  std::set<std::string> hashes;
  for (int count = 0; count < 2; ++count) {
    wire::Record record;
    wire::Header header;
    REQUIRE(record.ParseFromString(founder.pool->seal_mark(mark, day_of(kStart), kStart).bytes));
    REQUIRE(header.ParseFromString(record.header()));
    hashes.insert(header.body_hash());
  }
  CHECK(hashes.size() == 2);
}

TEST_CASE_METHOD(Founded, "a stranger's records are not stored, in their own name or a member's") {
  const SigningKey stranger(draw<32>(random));
  const PublicKey& member = founder.pool->member();
  const Day day = day_of(kStart);
  CHECK(add(seal_record(key(), stranger, {stranger.public_key(), day}, mark, random)) == 0);
  CHECK(add(seal_record(key(), stranger, {member, day}, mark, random)) == 0);
  CHECK(add(seal_record(key(), stranger, {member, day}, prove_device(key(), member, stranger), random)) == 0);
}

TEST_CASE_METHOD(Founded, "a record of a later kind is kept and passed on") {
  Person other(2);
  other.join(founder, "other");
  const Record future = seal_record(key(), founder.pool->device(), {founder.pool->member(), day_of(kStart)},
                                    Unreadable{}, random);
  CHECK(add(future) == 1);
  lab::exchange(other.pool->replica(), founder.pool->replica());
  CHECK(other.pool->replica().bytes(future.key) == future.bytes);
}

TEST_CASE_METHOD(Founded, "a member's hostile mark arrives clean and within bounds") {
  mark.query = "link\x1b[2J order";
  mark.weight = 1'000'000;
  const auto opened =
      open_record(key(), founder.pool->seal_mark(mark, day_of(kStart), kStart).bytes).value_or(Record());
  CHECK(std::get<Mark>(opened.content).query == "link [2J order");
  CHECK(std::get<Mark>(opened.content).weight == 100);
}

TEST_CASE_METHOD(Founded, "an invitation admits one person, at its door, until it expires") {
  Person member(2);
  Person first(3);
  Person second(4);
  const Invite invitation = invite();
  member.join(founder, "member");
  CHECK_FALSE(admits(*member.pool, first, invitation));
  CHECK_FALSE(admits(*founder.pool, first, invitation, kStart + std::chrono::days(8)));
  Invite guessed = invitation;
  guessed.seed[0] ^= 1;
  CHECK_FALSE(admits(*founder.pool, first, guessed));
  CHECK(admits(*founder.pool, first, invitation));
  CHECK_FALSE(admits(*founder.pool, second, invitation));
  CHECK(founder.pool->roster().size() == 3);
}

TEST_CASE_METHOD(Founded, "nobody can claim to have invited a member without that member's key") {
  Person victim(2);
  victim.join(founder, "victim");
  Admission admission =
      prove_admission(key(), SigningKey(invite().seed), founder.pool->member(), SigningKey(draw<32>(random)));
  admission.member = victim.pool->member();
  const Record sealed =
      seal_record(key(), founder.pool->device(), {founder.pool->member(), day_of(kStart)}, admission, random);
  CHECK_FALSE(open_record(key(), sealed.bytes));
}

TEST_CASE_METHOD(Founded, "an invitation survives pasting, and damage is named") {
  const Invite made = invite();
  const std::string text = format_invite(made);
  CHECK(parse_invite("Join us: \"" + text.substr(0, 70) + "\r\n> " + text.substr(70) + "\".\n").seed ==
        made.seed);
  CHECK_THROWS_WITH(parse_invite(text.substr(0, text.size() - 3)), Contains("cut short"));
  CHECK_THROWS_WITH(parse_invite(text.substr(0, 40) + "AAAA" + text.substr(44)), Contains("damaged"));
  CHECK_THROWS_WITH(parse_invite("team"), Contains("not an invitation"));
}

TEST_CASE_METHOD(Founded, "the roster is the same in whatever order its records arrive") {
  std::mt19937 shuffler(GENERATE(range(0, 5)));
  std::deque<Person> people;
  for (int count = 0; count < 8; ++count) {
    Person& inviter = people.empty() ? founder : people[shuffler() % people.size()];
    people.emplace_back(10 + count).join(inviter, "member" + std::to_string(count));
    lab::exchange(inviter.pool->replica(), founder.pool->replica());
  }
  Replica& source = founder.pool->replica();
  std::vector<StoredKey> keys = source.tree().keys("");
  std::ranges::shuffle(keys, shuffler);
  Person observer(2);
  Replica& copy = observer.profile.prepare_pool({.pool = key()}).replica();
  std::vector<Record> waiting;
  for (const StoredKey& stored : keys) {
    waiting.push_back(open_record(key(), source.bytes(stored.key).value_or("")).value_or(Record()));
    copy.add(waiting);
  }
  const auto tree = [](const Replica& replica) {
    std::vector<std::pair<std::string, std::size_t>> edges;
    for (const Member& member : replica.roster().members())
      edges.emplace_back(member.name, member.inviter.value_or(99));
    return edges;
  };
  CHECK(waiting.empty());
  CHECK(tree(copy).size() == 9);
  CHECK(tree(copy) == tree(source));
}
