#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "activity/sessions.hpp"
#include "privacy/erasure.hpp"
#include "privacy/history.hpp"
#include "privacy/retention.hpp"
#include "support/person.hpp"
#include "trust/own_expertise.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

const std::string kSecret = "https://zebra.example/quagga";

struct Forgetful : Scratch {
  Database& db() { return me.profile.db(); }

  Erased erase(const Selection& selection) {
    const Erased counted = find_erasure(db(), selection).counts;
    const Erased erased = me.profile.erase(selection, me.now);
    CHECK(counted.visits == erased.visits);
    REQUIRE(me.profile.scrub());
    me.now += 1s;
    return erased;
  }

  std::string files() const {
    std::ostringstream bytes;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      if (entry.file_size() > 0) bytes << std::ifstream(entry.path()).rdbuf();
    }
    return bytes.str();
  }
  bool holds(std::string_view text) const { return files().find(text) != std::string::npos; }

  std::int64_t stored_again() {
    return std::ranges::count(me.profile.record(me.source, me.sent), Fate::stored);
  }

  Fate keep_text(const std::string& address, std::optional<Instant> time = {}) {
    const PageText text{.url = url(address), .text = pack_text("stripes"), .time = time};
    return me.profile.keep(std::span(&text, 1)).front();
  }
  Fate keep_bookmark(const std::string& address, std::optional<Instant> time = {}) {
    const Bookmark bookmark{url(address), time};
    return me.profile.keep(std::span(&bookmark, 1)).front();
  }

  Fate import_visit(const std::string& uid, const std::string& address, Instant time,
                    const std::string& from = "") {
    const Event event{
        uid, uid, time, EventType::visit, 0, Arrival{.url = url(address), .from = from, .how = How::link}};
    return me.profile.record({"history file", true}, {&event, 1}).front();
  }

  Person me{1, path / "waymark.db"};
};

}  // namespace

TEST_CASE_METHOD(Forgetful, "a forgotten page or site is in no file, and does not come back") {
  me.found("me");
  const std::string search = me.open("https://engine.example/", "", How::typed);
  me.send({"s", search, me.now, EventType::search, 0,
           Search{"engine", "horses", {{url(kSecret), "zebra title", "zebra snippet", 1, 1}}}});
  const std::string wrapper =
      me.open("https://engine.example/url?to=https%3A%2F%2Fzebra.example%2Fquagga", search);
  me.stay(me.open(kSecret, wrapper, How::redirect), 120s);
  me.find("stripes", kSecret);
  lab::share_everything(me.profile, *me.pool, me.now);
  me.find("savanna", kSecret);
  me.open("https://elsewhere.example/", "", How::link, kSecret);
  me.find("link order", result(7));
  keep_text(kSecret);
  keep_bookmark(kSecret);
  const std::string packed = pack_text("stripes").bytes;
  REQUIRE(holds(packed));
  REQUIRE(me.order("stripes").size() == 11);

  const bool by_site = GENERATE(false, true);
  const Erased erased =
      erase(by_site ? select_site(db(), "zebra.example", me.now) : select_page(db(), url(kSecret), me.now));
  CHECK(erased.visits == (by_site ? 4 : 5));
  CHECK(erased.bookmarks == 1);
  CHECK(erased.retracted == 2);
  CHECK(me.order("stripes") == results());
  CHECK(me.order("link order").front() == result(7));
  CHECK(stored_again() == 0);
  CHECK(keep_text(kSecret) == Fate::dropped);
  CHECK(keep_bookmark(kSecret) == Fate::dropped);
  CHECK_FALSE(holds("zebra"));
  CHECK_FALSE(holds(packed));

  me.find("stripes", kSecret);
  CHECK(me.order("stripes").size() == 11);
}

TEST_CASE_METHOD(Forgetful,
                 "a forgotten query leaves the URLs and titles that carried it, and its pages stay") {
  me.found("me");
  const std::string search = me.open("https://engine.example/?q=Zebra+stripes", "", How::typed);
  me.send({"t", search, me.now, EventType::title, 0, Title{"Zebra stripes - Engine"}});
  me.send({"s", search, me.now, EventType::search, 0, Search{"engine", "Zebra stripes"}});
  me.stay(me.open(result(4), search, How::link, "https://engine.example/out?x=Zebra"), 120s);
  me.open(result(5), me.open("https://engine.example/out?y=Zebra", search), How::redirect);
  me.open("https://engine.example/images?q=Zebra%20stripes", "", How::typed);
  me.open("https://consent.example/?next=https%3A%2F%2Fengine.example%2F%3Fq%3DZebra%2Bstripes", "",
          How::typed);
  me.find("stripes", result(6));

  CHECK(erase(select_query(db(), " zebra  STRIPES", me.now)).searches == 1);
  CHECK(stored_again() == 0);
  CHECK_FALSE(holds("Zebra"));
  CHECK(db().count("SELECT count(*) FROM pages") == 3);
  CHECK(me.outbox().size() == 1);
}

TEST_CASE_METHOD(Forgetful, "forgetting a span of time leaves what a profile without it would have") {
  const auto before = [](Person& person) {
    const std::string search = person.search("link order");
    person.read(result(3), search, 20s);
    return search;
  };
  Person twin;
  const std::string search = before(me);
  before(twin);
  const Instant since = me.now += 1s;
  me.read(result(8), me.search("link order zebra"), 120s);
  REQUIRE(me.weight(search, result(3)) < twin.weight(search, result(3)));
  keep_bookmark(kSecret, me.now);
  keep_bookmark(result(1));

  CHECK(erase(select_since(db(), since, me.now)).bookmarks == 1);
  CHECK(me.weight(search, result(3)) == twin.weight(search, result(3)));
  CHECK(me.order("link order") == twin.order("link order"));
  CHECK(stored_again() == 0);
  CHECK(keep_text(result(2)) == Fate::stored);
  CHECK_FALSE(holds("zebra"));
}

TEST_CASE_METHOD(Forgetful, "the search after a forgotten one opens the session") {
  me.search("link order");
  me.search("link order gcc");
  erase(select_query(db(), "link order", me.now));
  CHECK(count_sessions(db(), Instant()) == 1);
}

TEST_CASE_METHOD(Forgetful, "a waiting mark that stood for two searches outlasts one") {
  me.found("me");
  const std::string weak = me.search("link order");
  me.read(result(3), weak, 20s);
  const Instant since = me.now += 1s;
  me.find("link order", result(3));
  erase(select_since(db(), since, me.now));
  CHECK(me.outbox().at(0).mark.weight == me.weight(weak, result(3)));
}

TEST_CASE_METHOD(Forgetful, "rows that SQLite has moved about leave no copy behind") {
  const Random random = seeded_random(5);
  constexpr int kSites = 12;
  const auto site = [](std::uint64_t number) { return "site" + std::to_string(number) + "x.example"; };
  for (int gone = 0; gone < kSites; ++gone) {
    std::vector<Event> events;
    for (int count = 0; count < 400; ++count) {
      const std::string id = std::to_string(gone * 1000 + count);
      const std::string host = site(gone + draw_below(random, kSites - gone));
      events.push_back({id, id, me.now, EventType::visit, 0,
                        Arrival{.url = url("https://" + host + "/" + id),
                                .title = std::string(draw_below(random, 300), 't')}});
    }
    me.profile.record(me.source, events);
    for (int earlier = 0; earlier < gone; ++earlier) CHECK_FALSE(holds(site(earlier)));
    erase(select_site(db(), site(gone), me.now));
    CHECK_FALSE(holds(site(gone)));
  }
  CHECK(db().value<std::string>("PRAGMA integrity_check") == "ok");
}

TEST_CASE_METHOD(Forgetful, "a reader only puts the scrub off") {
  me.find("stripes", kSecret);
  Database reader(path / "waymark.db", Database::Access::read);
  reader.snapshot([&] {
    reader.count("SELECT count(*) FROM visits");
    me.profile.erase(select_page(db(), url(kSecret), me.now), me.now);
    CHECK_FALSE(me.profile.scrub());
  });
  CHECK(me.profile.scrub());
  CHECK_FALSE(holds("zebra"));
}

TEST_CASE_METHOD(Forgetful, "an imported visit that a browser recorded is that visit") {
  me.open(result(3), me.search("link order"));
  CHECK(import_visit("twin", result(3), me.now + 2s) == Fate::repeated);
  CHECK(import_visit("later", result(3), me.now + 1min) == Fate::stored);
}

TEST_CASE_METHOD(Forgetful, "an imported click does not reach the outbox on a recorded search's trail") {
  me.found("me");
  const std::string search = me.search("link order");
  const std::string visit = me.open(result(3), search);
  REQUIRE(import_visit("twin", result(3), me.now + 2s) == Fate::repeated);
  for (const std::string& from : {search, visit, std::string("twin")})
    CHECK(import_visit("from " + from, kSecret, me.now + 9s, from) == Fate::stored);
  CHECK(me.trail(search).readings.size() == 1);
  for (const OutboxMark& entry : me.outbox()) CHECK(entry.mark.url.text() == result(3));
}

TEST_CASE_METHOD(Forgetful, "a live change and an erasure do not wait for an import's backlog") {
  const auto listed = [&](const std::string& address) {
    return db().count("SELECT count(*) FROM pages WHERE url = ?", address);
  };
  std::vector<Event> events;
  for (const std::string& address : {result(1), result(2), std::string(kSecret)})
    events.push_back({address, address, kStart - 1h, EventType::visit, 0, Arrival{.url = url(address)}});
  me.profile.record({"history", true}, events, Change::bulk);
  me.open(result(1), "");
  CHECK(erase(select_page(db(), url(kSecret), me.now)).visits == 1);
  CHECK(listed(result(1)) == 1);
  CHECK(listed(result(2)) == 0);
  CHECK(db().count("SELECT count(*) FROM backlog") == 1);

  me.profile.change(Change::ordinary, [&] { take_backlog(db(), 1); });
  CHECK(listed(result(2)) == 1);
  CHECK_FALSE(has_backlog(db()));
}

TEST_CASE_METHOD(Forgetful, "a deleted history entry takes that browser's visits and the imported ones") {
  import_visit("old", kSecret, me.now - 48h);
  me.find("stripes", kSecret);
  const Instant visited = me.now - 120s;
  keep_bookmark(kSecret);
  DeletedEntries entries{"test", {url(kSecret)}, {Instant(), me.now}};
  SECTION("and leaves its bookmark, and another browser's") {
    me.source = {"other browser"};
    me.open(kSecret, "");
    entries.span.until = me.now + 1ms;
    CHECK(erase(select_deleted(db(), entries)).visits == 2);
    CHECK(import_visit("old", kSecret, kStart - 48h) == Fate::dropped);
    CHECK(keep_bookmark(kSecret) == Fate::repeated);
  }
  SECTION("within the span") {
    entries.span.since = visited;
    CHECK(erase(select_deleted(db(), entries)).visits == 1);
  }
  SECTION("unless it may have expired") {
    entries.expired_before = visited + 1s;
    CHECK(erase(select_deleted(db(), entries)).visits == 0);
  }
  SECTION("even if another browser's import has a recent visit") {
    import_visit("recent", kSecret, me.now + 1h);
    entries.span.until = me.now + 2h;
    entries.expired_before = me.now;
    CHECK(erase(select_deleted(db(), entries)).visits == 0);
  }
}

TEST_CASE_METHOD(Forgetful, "hidden visits show nowhere until they are kept") {
  me.found("me");
  me.find("stripes", kSecret);
  REQUIRE(import_visit("twin", kSecret, me.now - 120s) == Fate::repeated);
  import_visit("old", result(2), kStart);
  const Instant cleared = me.now;
  me.profile.revise(Change::erasure, [&] { return hide_history(db(), "test", cleared); });
  me.now -= 1min;
  me.search("queued before the clearing");
  me.now = cleared;

  CHECK(hidden_histories(db()).at(0).visits == 4);
  CHECK(db().count("SELECT count(*) FROM pages") == 0);
  CHECK(count_sessions(db(), Instant()) == 0);
  CHECK(read_own_expertise(db(), default_weights().evidence).habits.searches == 0);
  CHECK(me.profile.outbox(*me.pool).add_since(Instant()) == 0);
  CHECK(me.outbox().empty());
  CHECK(me.order("stripes") == results());
  SECTION("kept") {
    me.profile.revise(Change::ordinary, [&] { return show_history(db(), "test"); });
    CHECK(me.order("stripes").size() == 11);
    CHECK(me.outbox().size() == 1);
    CHECK(db().count("SELECT count(*) FROM pages") == 2);
  }
  SECTION("erased") {
    CHECK(erase(select_hidden(db(), "")).visits == 4);
    CHECK(stored_again() == 0);
    CHECK(import_visit("twin", kSecret, cleared - 118s) == Fate::dropped);
    CHECK_FALSE(holds("zebra"));
  }
  CHECK(hidden_histories(db()).empty());
}

TEST_CASE_METHOD(Forgetful, "text and visits expire, and bookmarks do not") {
  const Retention retention{.visit_days = 30, .text_days = 7};
  const auto expire_next = [&] {
    me.now = next_expiry(db(), retention).value_or(Instant());
    me.profile.rules().set_horizon(horizon_at(retention, me.now));
    return erase(select_expired(db(), me.profile.rules().horizon()));
  };
  const std::string visit = me.open(kSecret, "");
  me.send({"text", visit, me.now, EventType::text, 0, pack_text("stripes")});
  keep_bookmark(result(1), me.now);
  keep_text(result(2));

  CHECK(expire_next().visits == 0);
  CHECK(db().count("SELECT count(*) FROM texts") == 1);
  CHECK(expire_next().visits == 1);
  CHECK_FALSE(next_expiry(db(), retention));
  CHECK(stored_again() == 0);
  CHECK(db().count("SELECT count(*) FROM pages") == 2);
  CHECK(db().count("SELECT count(*) FROM forgotten") == 0);
}
