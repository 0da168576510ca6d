#include <catch2/catch.hpp>

#include "privacy/erasure.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

struct Trio {
  Trio() {
    author.found("author");
    holder.join(author, "holder");
    absent.join(author, "absent");
    author.find("link order", result(7));
    author.share_with(holder);
    mark = author.profile.db().value<RecordKey>("SELECT record FROM outbox").value_or(RecordKey());
  }

  static Replica& replica(Person& person) { return person.pool->replica(); }
  static void meet(Person& leader, Person& other) { lab::exchange(replica(leader), replica(other)); }
  static bool agree(Person& first, Person& second) {
    return replica(first).tree().hash("") == replica(second).tree().hash("");
  }

  void forget(const std::string& query) {
    author.profile.erase(select_query(author.profile.db(), query, author.now), author.now);
  }

  Person author{1};
  Person holder{2};
  Person absent{3};
  RecordKey mark{};
};

}  // namespace

TEST_CASE_METHOD(
    Trio, "a retraction erases its mark whichever arrives first, and a stale member cannot bring it back") {
  REQUIRE(holder.order("link order").front() == result(7));
  forget("link order");
  meet(absent, author);
  GENERATE(false, true) ? meet(holder, absent) : meet(absent, holder);
  for (Person* person : {&author, &holder, &absent}) {
    CHECK_FALSE(replica(*person).has(mark));
    CHECK(person->order("link order") == results());
    CHECK(person->profile.db().count("SELECT sum(marks) FROM authors") == 0);
    CHECK(agree(*person, author));
  }
}

TEST_CASE_METHOD(Trio, "only its author can retract a mark") {
  absent.pool->retract({mark}, kStart);
  meet(absent, holder);
  CHECK(absent.order("link order").front() == result(7));
  CHECK(holder.order("link order").front() == result(7));
  CHECK(agree(absent, holder));
}

TEST_CASE_METHOD(Trio, "neither a roster's record nor a retraction can be retracted") {
  forget("link order");
  std::vector<RecordKey> all;
  for (const StoredKey& stored : replica(author).tree().keys("")) all.push_back(stored.key);
  author.pool->retract(all, kStart);
  meet(holder, author);
  for (const RecordKey& key : all) CHECK(replica(holder).has(key));
}

TEST_CASE_METHOD(Trio, "a mark that came back from the pool without its search is retracted too") {
  author.profile.db().run("DELETE FROM outbox");
  forget("link order");
  CHECK_FALSE(replica(author).has(mark));
}

TEST_CASE_METHOD(Trio, "replicas converge through any order of marks, retractions and meetings") {
  const Random random = seeded_random(GENERATE(range(0, 8)));
  const std::array people{&author, &holder, &absent};
  std::vector<RecordKey> standing{mark};
  for (int step = 0; step < 40; ++step) {
    std::vector<Record> fresh;
    std::vector<RecordKey> taken_back;
    for (auto count = draw_below(random, 12); count > 0; --count) {
      fresh.push_back(author.pool->seal_mark({"query", url(result(1)), "", 50}, day_of(kStart), kStart));
      standing.push_back(fresh.back().key);
    }
    std::erase_if(standing, [&](const RecordKey& key) {
      return draw_below(random, 8) == 0 && (taken_back.push_back(key), true);
    });
    author.pool->publish(std::move(fresh));
    author.pool->retract(taken_back, kStart);
    const auto leader = draw_below(random, 3);
    meet(*people.at(leader), *people.at((leader + 1 + draw_below(random, 2)) % 3));
  }
  for (Person* person : {&holder, &absent, &holder}) meet(*person, author);
  for (Person* person : {&holder, &absent}) {
    CHECK(agree(*person, author));
    CHECK(replica(*person).tree().hash("") == KeyTree(person->profile.db(), person->pool->id()).hash(""));
    CHECK(person->profile.db().count("SELECT count(*) FROM pool_marks") == std::ssize(standing));
  }
}
