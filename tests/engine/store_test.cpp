#include <catch2/catch.hpp>
#include <fstream>

#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

TEST_CASE("a transaction that throws leaves nothing") {
  Database db(":memory:");
  const auto half_done = [&] {
    db.run("INSERT INTO pauses (start) VALUES (1)");
    db.run("INSERT INTO pauses (start) VALUES (NULL)");
  };
  CHECK_THROWS_WITH(db.transaction(half_done), Contains("NOT NULL"));
  CHECK(db.count("SELECT count(*) FROM pauses") == 0);
}

TEST_CASE("a database that is newer, foreign or damaged is refused and left as it is") {
  const Scratch scratch;
  const auto file = scratch.path / "waymark.db";
  SECTION("newer") {
    Database(file).run("PRAGMA user_version = 999");
    CHECK_THROWS_WITH(Database(file), Contains("upgrade Waymark"));
    CHECK(Database(file, Database::Access::read).count("PRAGMA user_version") == 999);
  }
  SECTION("foreign") {
    Database(file).run("PRAGMA application_id = 7");
    CHECK_THROWS_WITH(Database(file), Contains("not a Waymark database"));
  }
  SECTION("damaged") {
    std::ofstream(file) << std::string(5000, 'x');
    CHECK_THROWS_WITH(Database(file), Contains("waymark.db") && Contains("not a database"));
    CHECK(std::filesystem::file_size(file) == 5000);
  }
}

TEST_CASE("a reopened profile ranks as it did") {
  const Scratch scratch;
  std::vector<Result> before;
  {
    Person me(1, scratch.path / "waymark.db");
    Person other(2);
    me.found("me");
    other.join(me, "other");
    me.find("link order", result(7));
    other.find("link order", result(7));
    other.bounce("link order", result(1));
    other.share_with(me);
    me.now = kStart;
    before = me.rank("link order");
  }
  const std::vector<Result> after = Person(3, scratch.path / "waymark.db").rank("link order");
  REQUIRE(after.size() == before.size());
  CHECK(after.front().reasons.size() == 2);
  for (std::size_t index = 0; index < after.size(); ++index) {
    CHECK(after[index].url == before[index].url);
    CHECK(after[index].score == Approx(before[index].score));
  }
}

TEST_CASE("a full disk loses nothing that was stored, and the events can be sent again") {
  Person me;
  me.find("link order", result(7));
  Person elsewhere;
  for (int count = 0; count < 60; ++count) elsewhere.find("query " + std::to_string(count), result(3));
  for (Event& event : elsewhere.sent) {
    event.id += "x";
    event.visit += "x";
    if (auto* arrival = std::get_if<Arrival>(&event.detail)) arrival->from += "x";
  }
  me.profile.db().run("PRAGMA max_page_count = 1");
  CHECK_THROWS_WITH(me.profile.record(me.source, elsewhere.sent), Contains("full"));
  CHECK(me.order("link order").front() == result(7));
  CHECK(me.order("query 5") == results());

  me.profile.db().run("PRAGMA max_page_count = 1000000");
  CHECK(std::ranges::count(me.profile.record(me.source, elsewhere.sent), Fate::stored) ==
        std::ssize(elsewhere.sent));
  CHECK(me.order("query 5").front() == result(3));
}
