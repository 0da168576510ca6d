// Quotas, expiry and wrong clocks.
#include <catch2/catch.hpp>

#include "gossip/patience.hpp"
#include "pool/administration.hpp"
#include "ranking/mark_index.hpp"
#include "support/team.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

namespace {

constexpr std::chrono::days kDay{1};

struct Three : Team {
  void set_clocks(Instant now) {
    for (Person& person : people) person.now = now;
  }

  Person& author = add(founder, "author");
  Person& other = add(founder, "other");
};

}  // namespace

TEST_CASE_METHOD(Three, "past their quota a member's oldest marks give way, at every member alike") {
  const Random random = seeded_random(GENERATE(range(0, 5)));
  mingle();
  for (const Person* person : {&founder, &other}) replica(*person).set_quota(4000);
  const RecordKey bystander = mark(other);
  RecordKey latest{};
  for (int count = 0; count < 60; ++count) {
    const Instant time = kStart + kDay * draw_below(random, 40);
    std::vector records{author.pool->seal_mark(
        {std::string(draw_below(random, 600), 'q'), url(result(1)), "", 50}, day_of(time), time)};
    latest = std::max(latest, records[0].key);
    replica(draw_below(random, 2) == 0 ? founder : other).add(records);
  }
  for (int round = 0; round < 3; ++round) meet(founder, other);
  CHECK(agree(founder, other));
  CHECK(replica(founder).has(latest));
  CHECK(replica(founder).has(bystander));
  Database& db = founder.profile.db();
  CHECK(db.count("SELECT max(content_bytes) FROM authors") <= 4000);
  CHECK(db.count("SELECT sum(content_bytes) FROM authors") ==
        db.count("SELECT sum(length(bytes)) FROM records WHERE key > x'02'"));
}

TEST_CASE_METHOD(Three, "a flood of the roster stops at the quota, and a removal ends the difference") {
  mingle();
  for (const Person* person : {&founder, &other}) {
    std::vector<Record> flood;
    while (flood.size() < 1100)
      flood.push_back(author.pool->seal(author.pool->device(), Unreadable{}, kStart));
    CHECK(replica(*person).add(flood).over_quota[author.pool->member()] == 1101 - kMaxDeeds);
  }
  meet(founder, other);
  CHECK(seen(founder, author).deeds.size() == kMaxDeeds);
  remove(*founder.pool, plan_removal(*founder.pool, seen(founder, author), false, true, kStart), kStart);
  meet(founder, other);
  CHECK(agree(founder, other));
}

TEST_CASE_METHOD(Three, "a member who wastes work is refused for a while") {
  Traffic traffic;
  Meeting meeting{replica(founder), author.pool->device().public_key(), day_of(kStart), traffic};
  Patience patience;
  meeting.wasted = 1000;
  CHECK_NOTHROW(patience.charge(meeting, 1h));
  meeting.wasted = 256;
  CHECK_THROWS_WITH(patience.charge(meeting, 1h), Contains("forged or past their quota"));
  CHECK_THROWS(patience.charge(meeting, 1h + 1min));
  CHECK_NOTHROW(patience.charge(meeting, 1h + 3min));
}

TEST_CASE_METHOD(Three, "a mark that was retracted twice stays away when one retraction gives way") {
  mingle();
  const RecordKey key = mark(author);
  meet(author, other);
  replica(founder).set_quota(300);
  for (const Instant time : {kStart, kStart + kDay}) {
    author.pool->retract({key}, time);
    meet(author, founder);
  }
  REQUIRE(replica(founder).tree().keys(shelf_prefix(Shelf::retractions)).size() == 1);
  lab::exchange(replica(other), replica(founder), {shelf_prefix(Shelf::content)});
  CHECK_FALSE(replica(founder).has(key));
}

TEST_CASE("one member cannot make the marks on a page, or for a query, as many as they like") {
  const bool one_page = GENERATE(false, true);
  const auto page = [&](std::uint32_t row) { return PageKey(one_page ? 1 : row); };
  const auto terms = [&](std::uint32_t row) { return Terms{one_page ? row : 1}; };
  MarkIndex index;
  const auto heard = [&] {
    std::size_t count = 0;
    index.each_page([&](PageKey /*page*/, std::span<const IndexedMark> marks) { count += marks.size(); });
    return count;
  };
  for (std::uint32_t row = 1; row <= 2000; ++row) index.add(page(row), terms(row), {row, AuthorId{1}});
  CHECK(heard() == 1280);
  index.add(page(2001), terms(2001), {2001, AuthorId{2}});
  CHECK(heard() == 1281);
  for (std::uint32_t row = 1; row <= 2000; ++row) index.remove(page(row), AuthorId{1}, row);
  index.add(page(2002), terms(2002), {2002, AuthorId{1}});
  CHECK(heard() == 2);
  CHECK(index.query_count() == (one_page ? 2 : 1));
}

TEST_CASE_METHOD(Three, "only a device's latest card is kept") {
  mingle();
  const std::size_t before = replica(founder).tree().keys("").size();
  for (std::uint16_t port = 1; port < 10; ++port) {
    author.pool->set_addresses({{"a.example", port}});
    author.pool->announce(kStart);
    meet(author, port % 2 == 0 ? founder : other);
  }
  mingle();
  CHECK(replica(founder).tree().keys("").size() == before);
  CHECK(seen(founder, author).addresses.at(0).port == 9);
}

TEST_CASE_METHOD(Three, "a mark is erased after two years, and one with a slow clock cannot bring it back") {
  const RecordKey key = mark(author);
  mingle();
  founder.now = author.now = kStart + 730 * kDay;
  meet(author, founder);
  CHECK(replica(founder).has(key));
  founder.now = author.now = kStart + 731 * kDay;
  meet(author, founder);
  CHECK_FALSE(replica(author).has(key));
  CHECK(meet(other, founder) + meet(founder, other) < 2000);
  CHECK_FALSE(replica(founder).has(key));
  other.now = founder.now;
  meet(other, founder);
  CHECK(agree(other, founder));
}

TEST_CASE_METHOD(Three, "one wrong clock loses nothing, and its marks and retractions travel") {
  const RecordKey standing = mark(other);
  const RecordKey taken_back = mark(author);
  mingle();
  author.now = kStart + GENERATE(-19'000, -800, 800, 20'000) * kDay;
  const RecordKey mistimed = mark(author, "other words", 3);
  author.pool->retract({taken_back}, author.now);
  mingle();
  author.now = kStart;
  mingle();
  for (const Person& person : people) {
    CHECK(replica(person).has(standing));
    CHECK(replica(person).has(mistimed));
    CHECK_FALSE(replica(person).has(taken_back));
  }
  CHECK(other.order("other words").front() == result(3));
}

TEST_CASE_METHOD(Three, "what two wrong clocks erased comes back once they are right") {
  const RecordKey key = mark(author);
  mingle();
  founder.now = author.now = kStart + 5000 * kDay;
  meet(author, founder);
  REQUIRE_FALSE(replica(author).has(key));
  set_clocks(kStart);
  mingle();
  CHECK(replica(author).has(key));
}

TEST_CASE_METHOD(Three, "a retraction outlives its mark's expiry, for a member who was away for years") {
  const RecordKey key = mark(author);
  mingle();
  author.pool->retract({key}, kStart);
  founder.now = author.now = kStart + 1000 * kDay;
  meet(author, founder);
  meet(other, founder);
  CHECK_FALSE(replica(other).has(key));
}
