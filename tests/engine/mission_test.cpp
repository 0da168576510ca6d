// Missions, the user's corrections, and the credit to earlier queries.
#include <catch2/catch.hpp>

#include "activity/corrections.hpp"
#include "activity/missions.hpp"
#include "privacy/erasure.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

struct Searcher : Person {
  using Places = std::vector<std::size_t>;

  Places missions() {
    std::vector<Session> sessions = list_sessions(profile.db(), Instant(), 0, 100);
    std::ranges::reverse(sessions);
    return group_missions(profile.db(), sessions);
  }

  SearchId later(const std::string& query, Millis pause = 24h) {
    now += pause;
    return trail(search(query)).search;
  }
};

}  // namespace

TEST_CASE_METHOD(Searcher,
                 "sessions days apart are one mission by their words, or by a page that served both") {
  later("cmake link order");
  find("pancake recipe", result(3));
  later("link order in cmake");
  find("fluffy crepes", result(3));
  later("bus times");
  CHECK(missions() == Places{0, 1, 0, 1, 4});
}

TEST_CASE_METHOD(Searcher, "the user can split and join sessions and missions") {
  const SearchId first = later("cmake link order");
  const SearchId second = later("cmake link order static", 1min);
  const SearchId third = later("pancake recipe");
  Database& db = profile.db();
  const auto say = [&](const Event& event) {
    profile.correct({event});
    now += 1s;
  };
  REQUIRE(missions() == Places{0, 1});
  say(cut_session(db, second, true, now, profile.random()));
  CHECK(missions() == Places{0, 0, 2});
  say(set_mission(db, second, std::nullopt, now, profile.random()));
  say(set_mission(db, first, third, now, profile.random()));
  CHECK(missions() == Places{0, 1, 0});
  say(cut_session(db, third, false, now, profile.random()));
  CHECK(missions() == Places{0, 1});
  CHECK_THROWS_WITH(cut_session(db, SearchId{999}, true, now, profile.random()),
                    Catch::Matchers::Contains("no such search"));
}

TEST_CASE_METHOD(Searcher,
                 "a failed wording is credited with the page that finally served, and forgotten with it") {
  found("me");
  const std::string page = "https://answer.example/";
  const std::string unrelated = search("bus times");
  const std::string failed = search("linker cannot find symbol");
  read(result(1), failed, 2s);
  const std::string last = search("linker undefined reference");
  read(page, last, 120s);
  CHECK(weight(failed, page) == weight(last, page) * 6 / 10);
  CHECK(weight(unrelated, page) == 0);
  now += 24h;
  CHECK(order("linker cannot find symbol").front() == page);

  lab::share_everything(profile, *pool, now);
  CHECK(profile.erase(select_query(profile.db(), "linker undefined reference", now), now).retracted == 2);
  CHECK(weight(failed, page) == 0);
}

TEST_CASE_METHOD(Searcher, "a click counts for more from further down, and a short page takes less reading") {
  source.imported = true;
  const std::string page = search("link order");
  open(result(1), page);
  open(result(8), page);
  CHECK(weight(page, result(1)) == 15);
  CHECK(weight(page, result(8)) > 25);

  source = {"browser"};
  const auto after_20_seconds = [&](const std::string& address, const std::string& text) {
    now += 24h;
    const std::string results = search("link order");
    const std::string visit = open(address, results);
    if (!text.empty()) send({visit + "text", visit, now, EventType::text, 0, pack_text(text)});
    stay(visit, 20s);
    return weight(results, address);
  };
  CHECK(after_20_seconds("https://short.example/", "Put it last.") >
        after_20_seconds("https://unknown.example/", ""));
}
