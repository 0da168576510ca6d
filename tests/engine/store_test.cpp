#include <catch2/catch.hpp>
#include <fstream>

#include "activity/sessions.hpp"
#include "schemas/embedded.hpp"
#include "support/person.hpp"
#include "text/dates.hpp"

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

// Each file in formats/ was written by the release that brought in that format, and is never written again.
// In it, "me" has searched, shared, discarded, paused and blocked, and "other" has shared one mark.
TEST_CASE("a profile of every released format opens whole") {
  const Scratch scratch;
  const auto file = scratch.path / "waymark.db";
  const std::size_t format = GENERATE(range(std::size_t{1}, schemas::kMigrations.size() + 1));
  std::filesystem::copy_file(FORMATS_FOLDER "/" + std::to_string(format) + ".db", file);
  Person me(1, file);
  me.pool = &me.profile.pool("team");
  me.now = parse_time("2027-01-03T00:00Z");

  CHECK(count_sessions(me.profile.db(), Instant()) == 3);
  CHECK(me.profile.rules().paused());
  CHECK(me.profile.rules().blocks("hr.example"));
  CHECK(me.outbox().at(0).mark.query == "still waiting");
  CHECK(me.profile.outbox(*me.pool).add_since(Instant()) == 0);
  CHECK(me.order("order of linking").front() == result(6));
  CHECK(me.rank("café opening hours").front().reasons ==
        Strings{"Served other (team) for “Café opening hours”"});

  // Its keys still work, and a newcomer accepts every record.
  Person newcomer(2);
  newcomer.now = me.now;
  newcomer.join(me, "newcomer");
  CHECK(newcomer.pool->replica().tree().hash("") == me.pool->replica().tree().hash(""));
  CHECK(newcomer.order("order of linking").front() == result(6));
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
