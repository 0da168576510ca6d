#include <catch2/catch.hpp>
#include <random>

#include "activity/sessions.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

std::vector<Strings> sessions_of(Person& person) {
  std::vector<Strings> sessions;
  for (const Session& session : list_sessions(person.profile.db(), Instant(), 0, 1000)) {
    sessions.emplace_back();
    for (const SearchRow& search : session) sessions.back().push_back(search.query);
  }
  return sessions;
}

auto marks_of(Person& person) {
  return person.profile.db().rows<std::string, std::string, int>(
      "SELECT uid, own_marks.url, weight FROM own_marks JOIN visits ON visits.id = search ORDER BY 1, 2");
}

}  // namespace

TEST_CASE("rewording continues a session; a new subject or a long break ends it") {
  Person me;
  me.search("cmake link order");
  me.now += 8min;
  me.search("cmake linking order of static libraries");
  me.now += 8min;
  me.search("bus times");
  me.now += 20h;
  me.search("bus times");
  CHECK(sessions_of(me) ==
        std::vector<Strings>{
            {"bus times"}, {"bus times"}, {"cmake link order", "cmake linking order of static libraries"}});
}

TEST_CASE("sessions and marks do not depend on the order, batching or repetition of searches") {
  std::mt19937 random(GENERATE(range(0, 10)));
  const Strings queries{"cmake link order", "cmake link error", "pancake recipe", "train times"};
  Person first;
  std::vector<std::vector<Event>> searches;
  for (int count = 0; count < 25; ++count) {
    first.now += std::chrono::seconds(random() % 900);
    const std::string page = first.search(queries[random() % queries.size()]);
    for (auto clicks = random() % 3; clicks > 0; --clicks) {
      first.read(result(static_cast<int>(1 + random() % 10)), page, std::chrono::seconds(random() % 60));
    }
    searches.push_back(std::exchange(first.sent, {}));
  }
  Person second;
  std::ranges::shuffle(searches, random);
  for (const std::vector<Event>& events : searches) {
    second.profile.record(second.source, std::span(events).first(random() % events.size()));
    second.profile.record(second.source, events);
  }
  CHECK(sessions_of(second) == sessions_of(first));
  CHECK(marks_of(second) == marks_of(first));
  CHECK(second.profile.db().count("SELECT count(*) FROM events") ==
        first.profile.db().count("SELECT count(*) FROM events"));
}

TEST_CASE("evidence orders pages from a bounce to the one that ended the search") {
  Person me;
  const std::string page = me.search("link order");
  me.read(result(1), page, 2s);
  me.read(result(2), page, 15s);
  me.read(result(3), page, 40s);
  me.read(result(4), page, 200s);
  const std::string last = me.open(result(6), page);
  me.stay(last, 200s);
  const int read_only = me.weight(page, result(6));
  me.act(last, EventType::copy);
  CHECK(me.weight(page, result(1)) < -40);
  CHECK(me.weight(page, result(2)) == 0);
  CHECK(me.weight(page, result(3)) > 0);
  CHECK(me.weight(page, result(4)) > me.weight(page, result(3)));
  CHECK(read_only > me.weight(page, result(4)));
  CHECK(me.weight(page, result(6)) > read_only);

  SECTION("searching on takes back the credit for ending it") {
    const int ended = me.weight(page, result(6));
    me.search("link order cmake");
    CHECK(me.weight(page, result(6)) < ended);
  }
}

TEST_CASE("keeping something from a page outweighs a short stay") {
  Person me;
  const std::string page = me.search("link order");
  me.act(me.read(result(1), page, 2s),
         GENERATE(EventType::copy, EventType::bookmark, EventType::save, EventType::print));
  CHECK(me.weight(page, result(1)) >= kServedWeight);
}

TEST_CASE("a page that is still open, or was never looked at, has not failed") {
  Person me;
  const std::string page = me.search("link order");
  me.act(me.open(result(2), page, How::new_tab), EventType::leave);
  const std::string open = me.open(result(1), page);
  me.stay(open, 2s);
  CHECK(marks_of(me).empty());
  me.act(open, EventType::leave);
  CHECK(me.weight(page, result(1)) < 0);
}

TEST_CASE("a tab left open over lunch counts as a minute's reading") {
  Person me;
  const std::string page = me.search("link order");
  const std::string visit = me.open(result(1), page);
  me.stay(visit, 10s);
  me.send({"lunch", visit, me.now + 1h, EventType::idle, 3'600'000});
  CHECK(me.trail(page).readings.at(0).seconds == 60);
}

TEST_CASE("redirects credit the result that was clicked") {
  Person me;
  const std::string page = me.search("link order");
  SECTION("by the server") { me.stay(me.open("https://moved.example/", page, How::link, result(3)), 90s); }
  SECTION("by the page") {
    me.stay(me.open("https://moved.example/", me.open(result(3), page), How::redirect), 90s);
  }
  CHECK(me.weight(page, result(3)) >= kServedWeight);
  CHECK(marks_of(me).size() == 1);
  CHECK(me.trail(page).readings.at(0).title == "Listed title");
}

TEST_CASE("a chain of links belongs to the search for three hops") {
  Person me;
  const std::string page = me.search("link order");
  const std::string first = me.read(result(1), page, 3s);
  const std::string second = me.read("https://two.example/", first, 90s);
  me.read("https://four.example/", me.read("https://three.example/", second, 20s), 90s);
  me.stay(me.open("https://typed.example/", first, How::typed), 90s);
  me.stay(me.open("https://behind-a-form.example/", first, How::form), 90s);
  me.read("https://engine.example/images", page, 90s);
  CHECK(me.weight(page, "https://two.example/") >= kServedWeight);
  CHECK(me.weight(page, result(1)) == 20);
  CHECK(me.trail(page).readings.size() == 3);
}

TEST_CASE("a result page reached by a link is a search, and not a page of the last one") {
  Person me;
  const std::string page = me.search("link order");
  const std::string next = me.read("https://other-engine.example/?q=x", page, 90s);
  REQUIRE(marks_of(me).size() == 1);
  me.send({"late", next, me.now, EventType::search, 0, Search{"other", "link order gcc"}});
  CHECK(marks_of(me).empty());
}
