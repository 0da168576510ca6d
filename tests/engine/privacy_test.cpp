#include <catch2/catch.hpp>

#include "privacy/screen.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

namespace {

std::int64_t visits(Person& person) { return person.profile.db().count("SELECT count(*) FROM visits"); }

std::size_t shared_marks(Person& person) {
  return person.pool->replica().tree().keys(shelf_prefix(Shelf::content)).size();
}

}  // namespace

TEST_CASE("a pause drops the events of its time, whenever they arrive") {
  Person me;
  me.profile.rules().pause(kStart + 1h);
  me.profile.rules().resume(kStart + 2h);
  me.open("https://before.example/", "");
  me.now = kStart + 90min;
  const std::string hidden = me.open("https://during.example/", "");
  me.now = kStart + 3h;
  CHECK(me.send({"later", hidden, me.now, EventType::title, 0, Title{"Hidden"}}) == Fate::dropped);
  me.open("https://after.example/", "");
  CHECK(visits(me) == 2);
}

TEST_CASE("the longest site rule decides") {
  Person me;
  RecordingRules& rules = me.profile.rules();
  CHECK(rules.blocks("mail.google.com"));
  CHECK(rules.blocks("secure.chase.com"));
  CHECK_FALSE(rules.blocks("purchase.com"));
  CHECK_FALSE(rules.blocks("www.google.com"));
  me.profile.set_blocked("example.org", true);
  me.profile.set_blocked("docs.example.org", false);
  me.open("https://hr.example.org/", "");
  me.open("https://v2.docs.example.org/", "");
  CHECK(visits(me) == 1);
}

TEST_CASE("blocking a site stops its open pages and empties its part of the outbox") {
  Person me;
  me.found("me");
  const std::string visit = me.open(result(1), me.search("link order"));
  me.stay(visit, 90s);
  REQUIRE(me.outbox().size() == 1);
  me.profile.set_blocked("r1.example", true);
  CHECK(me.send({"more", visit, me.now, EventType::title, 0, Title{"Secret"}}) == Fate::dropped);
  CHECK(me.profile.outbox(*me.pool).add_since(Instant()) == 0);
  CHECK(me.outbox().empty());
}

TEST_CASE("imported and earlier activity reaches the outbox only when asked") {
  Person me;
  me.find("before joining", result(1));
  me.found("me");
  me.source.imported = true;
  me.find("imported", result(2));
  CHECK(me.outbox().empty());
  CHECK(me.profile.outbox(*me.pool).add_since(me.now - 1h) == 1);
  CHECK(me.profile.outbox(*me.pool).add_since(Instant()) == 1);
  CHECK(shared_marks(me) == 0);
}

TEST_CASE("an approval covers exactly the text that was listed") {
  Person me;
  me.found("me");
  const std::string visit = me.open(result(1), me.search("link order"));
  me.stay(visit, 40s);
  const Strings listed{me.outbox().at(0).id};

  SECTION("more reading changes the weight alone") {
    me.stay(visit, 100s);
    me.profile.approve(*me.pool, listed, me.now);
    CHECK(shared_marks(me) == 1);
  }
  SECTION("a new title voids it") {
    me.send({"title", visit, me.now, EventType::title, 0, Title{"Inbox of me@example.org"}});
    CHECK_THROWS_WITH(me.profile.approve(*me.pool, listed, me.now), Contains("changed"));
    CHECK(shared_marks(me) == 0);
  }
  SECTION("one bad id voids all") {
    CHECK_THROWS(me.profile.approve(*me.pool, Strings{listed[0], "nonsense"}, me.now));
    CHECK(shared_marks(me) == 0);
    CHECK(me.outbox().size() == 1);
  }
}

TEST_CASE("a mark that was shared or discarded is not proposed again") {
  Person me;
  me.found("me");
  me.find("link order", result(1));
  const Strings ids{me.outbox().at(0).id};
  SECTION("shared") { me.profile.approve(*me.pool, ids, me.now); }
  SECTION("discarded") { me.profile.outbox(*me.pool).discard(ids); }
  me.find("link order", result(1));
  CHECK(me.profile.outbox(*me.pool).add_since(Instant()) == 0);
  CHECK(me.outbox().empty());
}

TEST_CASE("a shared mark has its own query and its day, and levels come from shared searches alone") {
  Person me;
  me.found("me");
  for (int count = 0; count < 40; ++count)
    me.find("\"private\" site:a.example " + std::to_string(count), result(9));
  me.search("link order at my employer");
  me.read(result(1), me.search("link order"), 90s);
  me.profile.approve(*me.pool, Strings{me.outbox().at(0).id}, me.now);

  Replica& replica = me.pool->replica();
  const auto keys = replica.tree().keys(shelf_prefix(Shelf::content));
  REQUIRE(keys.size() == 1);
  const Record record =
      open_record(replica.pool(), replica.bytes(keys[0].key).value_or("")).value_or(Record());
  CHECK(std::get<Mark>(record.content).query == "link order");
  CHECK(record.by.day == day_of(me.now));
  CHECK(me.pool->roster().members().at(0).levels == Levels{0, 0});

  lab::share_everything(me.profile, *me.pool, me.now);
  CHECK(me.pool->roster().members().at(0).levels.experience > 0);
  CHECK(me.pool->roster().members().at(0).levels.competence > 0);
}

TEST_CASE("the screen flags what looks private") {
  const auto [query, address, title,
              flag] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"mail to a.b@example.org", "https://a.example/", "", "query has a mail address"},
      {"call 030 1234 5678", "https://a.example/", "", "query has a long number"},
      {"postgres://app:hunter2@db", "https://a.example/", "", "query has a password"},
      {"why AKIAIOSFODNN7EXAMPLE denied", "https://a.example/", "", "query has a random-looking token"},
      {"q", "https://a.example/", "Inbox - me@example.org", "title has a mail address"},
      {"q", "https://a.example/d/1xQ9v-Zk3Lm8_pR2tYw7/view", "", "URL has a random-looking token"},
      {"q", "https://a.example/3f2504e0-4f89-11d3-9a0c-0305e82c3301", "", "URL has a random-looking token"},
      {"q", "https://a.example/?to=me%40example.org", "", "URL has a mail address"},
      {"q", "https://a.example/account/settings", "", "\"account\""},
      {"q", "https://a.example/?next=%3Fto%3Dme%2540example.org", "", "URL has a mail address"},
      {"q", "https://a.example/people/5551234567", "", "URL has a long number"},
      {"q", "https://a.example/call-me-on-555-123-4567", "", "URL has a long number"},
      {"q", "https://a.example/12345678x123456789012", "", "URL has a long number"},
      {"0x8007000512345678", "https://a.example/", "", "long number"},
      {"CVE-2021-44228 555 123 4567", "https://a.example/", "", "long number"},
      {"git@acme.example", "https://a.example/", "", "mail address"},
      {"q", "http://wiki/page", "", "local"},
      {"q", "http://192.168.0.1/", "", "local"},
      {"q", "https://git.corp/", "", "local"},
      {"q", "https://a.example:8443/", "", "port"},
  }));
  std::string flags;
  for (const std::string& one : screen(query, url(address), title)) flags += one + '\n';
  CHECK_THAT(flags, Contains(flag));
}

TEST_CASE("the screen passes ordinary searches") {
  const auto [query, address] = GENERATE(table<std::string, std::string>({
      {"getElementsByClassName vs querySelectorAll",
       "https://developer.mozilla.org/en-US/docs/Web/API/Document"},
      {"ERR_SSL_PROTOCOL_ERROR chrome 120",
       "https://blog.example/2026-01-05/how-to-fix-the-ssl-protocol-error"},
      {"npm install react@18.2.0 @types/node", "https://www.npmjs.com/package/@types/node"},
      {"WebGL2RenderingContext", "https://answers.example/questions/53270520/how-to-draw"},
      {"std::stop_token::stop_requested", "https://help.example/articles/360012345678-stopping-threads"},
      {"log4j CVE-2021-44228", "https://nvd.example/vuln/detail/CVE-2021-44228"},
      {"update error 0x80070005", "https://help.example/0x80070005"},
      {"git@github.com: permission denied", "https://help.example/ssh"},
      {"std::vector reserve", "https://en.cppreference.com/w/cpp/container/vector/reserve"},
  }));
  CHECK(screen(query, url(address), query) == Strings{});
}
