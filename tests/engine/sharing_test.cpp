#include <catch2/catch.hpp>

#include "pool/administration.hpp"
#include "privacy/erasure.hpp"
#include "privacy/history.hpp"
#include "privacy/scope.hpp"
#include "sharing/automatic.hpp"
#include "sharing/take_back.hpp"
#include "support/person.hpp"

namespace waymark::test {
namespace {

using Catch::Contains;

constexpr const char* kTitle = "Link order";
constexpr const char* kMoved = "https://r1.example/new";
constexpr Millis kLongEnough = kHoldingTime + kLongestBatchGap + 2min;

// A member with two sites in scope, on a web where each page is public and about link order.
struct Sharing {
  explicit Sharing(std::uint64_t seed = 1, Person* inviter = nullptr) : me(seed) {
    inviter == nullptr ? me.found("me") : me.join(*inviter, "me");
    for (const char* host : {"r1.example", "r2.example"}) add_to_scope(db(), me.pool->id(), {host}, me.now);
  }

  Database& db() { return me.profile.db(); }

  std::string find(const std::string& query = "link order zebra", int rank = 1) {
    const std::string visit = me.open(result(rank), me.search(query));
    retitle(visit, kTitle);
    me.stay(visit, 40s);
    return visit;
  }

  // The first result redirects to another page, by the server's word or by a script.
  void find_moved(const std::string& query, bool by_script = false) {
    const std::string search = me.search(query);
    const std::string visit = by_script ? me.open(kMoved, me.open(result(1), search), How::redirect)
                                        : me.open(kMoved, search, How::link, result(1));
    retitle(visit, kTitle);
    me.stay(visit, 40s);
  }

  void retitle(const std::string& visit, const std::string& title) {
    me.send({visit + title, visit, me.now, EventType::title, 0, Title{title}});
  }

  void fetch(const PendingCheck& check) {
    ++fetches;
    const Url& address = check.entry.mark.url;
    if (offline) return sharing.note_postponed(me.profile, check, "no network", false, {me.now, steady});
    const Comparison comparison = AutomaticSharing::comparison(me.profile, check, address);
    const auto outcome = compare(check, comparison, {address, kTitle, "Static libraries come last."});
    if (const auto* form = std::get_if<PublicForm>(&outcome))
      return AutomaticSharing::note_passed(me.profile, check, comparison, *form, me.now);
    AutomaticSharing::note_failed(me.profile, check, std::get<Objection>(outcome), me.now);
  }

  // Runs a round at once and after each minute. Returns how many marks left.
  std::size_t wait(Millis span) {
    std::size_t sent = 0;
    for (const Millis end = steady + span;; steady += 1min, me.now += 1min) {
      const AutomaticSharing::Round round = sharing.round(me.profile, {me.now, steady});
      sent += round.sent;
      for (const PendingCheck& check : round.checks) fetch(check);
      if (steady >= end) return sent;
    }
  }

  std::string reason() { return prospect_of(me.profile, *me.pool, me.outbox().at(0), me.now).reason; }

  std::vector<LedgerEntry> ledger() {
    Ledger all(db(), *me.pool);
    db().transaction([&] { all.catch_up(); });
    return all.list(0, 100);
  }

  void retract_latest() { take_back(me.profile, *me.pool, Strings{ledger_id(ledger().at(0).key)}, me.now); }

  Person me;
  AutomaticSharing sharing;
  Millis steady = 1h;
  bool offline = false;
  int fetches = 0;
};

}  // namespace

TEST_CASE("a mark leaves in its public form, after 15 minutes or more, at a random time") {
  std::set<Millis> delays;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    Sharing member(seed);
    member.find();
    Millis delay{};
    while (delay < kLongEnough && member.wait(1min) == 0) delay += 1min;
    delays.insert(delay + 1min);
    const LedgerEntry entry = member.ledger().at(0);
    CHECK(entry.way == Way::automatic);
    CHECK(reread_mark(member.me.pool->replica().bytes(entry.key).value_or("")).value_or(Mark()).query ==
          "link order");
    CHECK(member.fetches == 1);
  }
  CHECK(*delays.begin() >= kHoldingTime);
  CHECK(delays.size() > 4);
}

TEST_CASE_METHOD(Sharing, "nothing shortens the holding time") {
  const std::string visit = find();
  CHECK(wait(14min) == 0);
  SECTION("a clock that jumps") {
    me.now += 5h;
    CHECK(wait(0min) == 0);
  }
  SECTION("a mark that keeps changing") {
    for (int round = 0; round < 4; ++round) {
      round % 2 == 0 ? me.stay(visit, 20s)
                     : retitle(visit, round == 1 ? "Link order - Static" : "Link order - Last");
      CHECK(wait(14min) == 0);
    }
  }
  SECTION("a restart") {
    sharing = {};
    steady += 5h;
    CHECK(wait(14min) == 0);
  }
  SECTION("a pause") {
    me.profile.rules().pause(me.now);
    CHECK(wait(kLongEnough) == 0);
    CHECK_THAT(reason(), Contains("paused"));
    me.profile.rules().resume(me.now);
    CHECK(wait(14min) == 0);
  }
  CHECK(wait(kLongEnough) == 1);
}

TEST_CASE_METHOD(Sharing, "an event that arrives late is held from its arrival") {
  const Instant earlier = me.now;
  wait(3h);
  const Instant present = std::exchange(me.now, earlier);
  find();
  me.now = present;
  CHECK(wait(14min) == 0);
  CHECK(wait(kLongEnough) == 1);
}

TEST_CASE_METHOD(Sharing, "these need approval, and their pages are not fetched") {
  std::string expected;
  SECTION("another host") {
    find("link order", 3);
    expected = "not in your scope";
  }
  SECTION("a search from before the yes, whatever the clock says") {
    find("link order", 3);
    add_to_scope(db(), me.pool->id(), {"r3.example"}, me.now - 1h);
    expected = "before the site entered";
  }
  SECTION("an import") {
    me.source = {"file", true};
    find();
    me.profile.outbox(*me.pool).add_since(Instant());
    expected = "import";
  }
  SECTION("a flagged query") {
    find("link order me@mail.example");
    expected = "looks private";
  }
  SECTION("an internal host") {
    add_to_scope(db(), me.pool->id(), {"r1.example", true}, me.now);
    find();
    expected = "internal";
  }
  SECTION("a host that the pool has since called internal") {
    propose_hosts(*me.pool, std::array{ScopeHost{"r1.example", true}}, me.now);
    find();
    expected = "internal";
  }
  SECTION("an old entry, even if the clock goes back") {
    find();
    me.now += 8 * 24h;
    wait(0min);
    me.now -= 8 * 24h;
    expected = "7 days";
  }
  SECTION("a query that was forgotten once") {
    me.profile.erase(select_query(db(), "link order zebra", me.now), me.now);
    find();
    expected = "forgotten";
  }
  CHECK(wait(kLongEnough) == 0);
  CHECK(fetches == 0);
  CHECK_THAT(reason(), Contains(expected));
}

TEST_CASE_METHOD(Sharing, "a change of mind counts up to the last moment") {
  const std::string visit = find();
  wait(14min);
  steady += kLongEnough;
  SECTION("discarding") { me.profile.outbox(*me.pool).discard(Strings{me.outbox().at(0).id}); }
  SECTION("blocking") { me.profile.set_blocked("r1.example", true); }
  SECTION("narrowing the scope") { remove_from_scope(db(), me.pool->id(), "r1.example"); }
  SECTION("forgetting the page") { me.profile.erase(select_page(db(), url(result(1)), me.now), me.now); }
  SECTION("forgetting the cut query") { me.profile.erase(select_query(db(), "link order", me.now), me.now); }
  SECTION("clearing the history") {
    me.profile.revise(Change::ordinary, [&] { return hide_history(db(), "test", me.now); });
  }
  SECTION("a private text that comes late") {
    me.send({"text", visit, me.now, EventType::text, 0, pack_text("For the eyes of staff only")});
  }
  CHECK(wait(kLongEnough) == 0);
}

TEST_CASE_METHOD(Sharing, "a fetch counts only for the mark that asked for it") {
  const std::string visit = find();
  const PendingCheck check = sharing.round(me.profile, {me.now, steady}).checks.at(0);
  CHECK(AutomaticSharing::forbids(me.profile, check, url(result(2)), me.now).empty());
  CHECK_THAT(AutomaticSharing::forbids(me.profile, check, url(result(3)), me.now), Contains("outside"));
  retitle(visit, "Salaries");
  CHECK_FALSE(AutomaticSharing::forbids(me.profile, check, url(result(1)), me.now).empty());
  fetch(check);
  CHECK(wait(kLongEnough) == 0);
  CHECK_THAT(reason(), Contains("another title"));
}

TEST_CASE_METHOD(Sharing, "an offline laptop tries again, less and less often") {
  find();
  offline = true;
  CHECK(wait(6h) == 0);
  CHECK(fetches == 11);
  CHECK_THAT(reason(), Contains("no network"));
  offline = false;
  CHECK(wait(64min + kLongEnough) == 1);
}

TEST_CASE_METHOD(Sharing, "a page whose mark was refused does not leave by itself under other words") {
  find("link order quagga");
  const Instant between = me.now += 1h;
  SECTION("discarded") { me.profile.outbox(*me.pool).discard(Strings{me.outbox().at(0).id}); }
  SECTION("retracted") {
    REQUIRE(wait(kLongEnough) == 1);
    retract_latest();
    CHECK(ledger().at(0).state == MarkState::retracted);
    CHECK(ledger().at(0).mark.value_or(Mark()).query == "link order");
  }
  SECTION("forgotten with its period") {
    find("link order okapi");
    REQUIRE(wait(kLongEnough) == 2);
    CHECK(me.profile.erase(select_since(db(), between, me.now), me.now).retracted == 1);
  }
  find();
  CHECK(wait(kLongEnough) == 0);
  CHECK_THAT(reason(), Contains("took back"));
}

TEST_CASE_METHOD(Sharing, "forgetting retracts a mark, and leaves its entry without text") {
  const Instant before = me.now;
  const bool typed = GENERATE(false, true);
  if (typed) {
    const Mark mark{"link order", url(result(1)), kTitle, 100};
    me.profile.outbox(*me.pool).share(mark, me.now);
    CHECK_THROWS_WITH(me.profile.outbox(*me.pool).share(mark, me.now), Contains("already"));
  } else {
    find();
    wait(kLongEnough);
  }
  Selection selection;
  SECTION("page") { selection = select_page(db(), url(result(1)), me.now); }
  SECTION("site") { selection = select_site(db(), "r1.example", me.now); }
  SECTION("query as typed") {
    selection = select_query(db(), typed ? "Link Order" : "link order zebra", me.now);
  }
  SECTION("query as it left") { selection = select_query(db(), "link order", me.now); }
  SECTION("period") { selection = select_since(db(), before, me.now); }
  CHECK(me.profile.erase(selection, me.now).retracted == 1);
  REQUIRE(ledger().size() == 1);
  CHECK(ledger()[0].state == MarkState::retracted);
  CHECK(ledger()[0].way == (typed ? Way::typed : Way::automatic));
  CHECK_FALSE(ledger()[0].mark.has_value());
}

TEST_CASE_METHOD(Sharing, "a decision holds for a page behind a redirect") {
  find_moved("link order quagga");
  std::string expected = "took back";
  SECTION("discarded") { me.profile.outbox(*me.pool).discard(Strings{me.outbox().at(0).id}); }
  SECTION("forgotten") {
    me.profile.erase(select_page(db(), url(kMoved), me.now), me.now);
    expected = "forgotten";
  }
  me.now += 1h;
  find("link order", 2);
  const PendingCheck check = sharing.round(me.profile, {me.now, steady}).checks.at(0);
  CHECK_THAT(AutomaticSharing::forbids(me.profile, check, url(kMoved), me.now), Contains(expected));
  find_moved("link order okapi");
  CHECK_THAT(reason(), Contains(expected));
}

TEST_CASE_METHOD(Sharing, "a link that redirects only the browser needs approval") {
  find_moved("link order", GENERATE(false, true));
  CHECK(wait(kLongEnough) == 0);
  CHECK_THAT(reason(), Contains("leads to another page"));
}

TEST_CASE_METHOD(Sharing, "a mark that has needed approval goes on needing it") {
  const std::string visit = find();
  retitle(visit, "Link order for Jane");
  wait(1min);
  SECTION("under another title") { retitle(visit, "Link order - Static"); }
  SECTION("or for a firmer search") { me.act(find(), EventType::copy); }
  CHECK(wait(kLongEnough) == 0);
  CHECK_THAT(reason(), Contains("another title"));
}

TEST_CASE_METHOD(Sharing, "a search that the scope covers takes over from an earlier one") {
  const std::string earlier = find("link order", 3);
  me.act(earlier, EventType::copy);
  add_to_scope(db(), me.pool->id(), {"r3.example"}, me.now += 2h);
  find("link order", 3);
  me.stay(earlier, 20s);
  CHECK(wait(kLongEnough) == 1);
}

TEST_CASE_METHOD(Sharing, "a search from before its site was forgotten needs approval") {
  const std::string search = me.search("link order");
  me.now += 1s;
  me.profile.erase(select_site(db(), "r1.example", me.now), me.now);
  me.now += 1s;
  me.read(result(1), search, 40s);
  CHECK_THAT(reason(), Contains("forgotten"));
}

TEST_CASE_METHOD(Sharing, "a forgotten cut query leaves the outbox, and stays out") {
  find();
  wait(1min);
  me.profile.erase(select_query(db(), "link order", me.now), me.now);
  CHECK(wait(kLongEnough) == 0);
  CHECK(db().count("SELECT count(*) FROM outbox WHERE public_query != ''") == 0);
}

TEST_CASE_METHOD(Sharing, "forgetting a query as typed takes a restored mark that left cut") {
  find();
  for (const int rank : {1, 2})
    me.pool->publish({me.pool->seal_mark({"link order", url(result(rank)), kTitle, 50},
                                         day_of(me.outbox().at(0).time), me.now)});
  CHECK(me.profile.erase(select_query(db(), "link order zebra", me.now), me.now).retracted == 1);
}

TEST_CASE("nothing leaves for a pool that has been opened, until one agrees") {
  Person founder(2);
  founder.found("founder");
  Sharing member(3, &founder);
  member.find();
  open_pool(*founder.pool, founder.now);
  lab::exchange(member.me.pool->replica(), founder.pool->replica());
  CHECK(member.wait(kLongEnough) == 0);
  CHECK_THAT(member.reason(), Contains("opened"));
  member.me.pool->agree(member.me.now);
  CHECK(member.wait(14min) == 0);
  CHECK(member.wait(kLongEnough) == 1);
}

TEST_CASE_METHOD(Sharing, "forgetting a period takes a restored mark, but not the other device's") {
  me.pool->publish({me.pool->seal_mark({"from the pool", url(result(5)), "", 50}, day_of(me.now), me.now)});
  const bool here = GENERATE(false, true);
  db().run("UPDATE shared_marks SET here = ?", here);
  CHECK(me.profile.erase(select_since(db(), me.now + 48h, me.now), me.now).retracted == 0);
  CHECK(me.profile.erase(select_since(db(), me.now, me.now), me.now).retracted == (here ? 1 : 0));
  CHECK(me.profile.erase(select_query(db(), "from the pool", me.now), me.now).retracted == (here ? 0 : 1));
}

TEST_CASE_METHOD(Sharing,
                 "a restored profile lists what it sent later, and then asks about what was waiting") {
  find();
  const Record later =
      me.pool->seal_mark({"after the backup", url(result(5)), "", 50}, day_of(me.now), me.now);
  const bool only_its_retraction = GENERATE(false, true);
  me.pool->publish({later});
  if (only_its_retraction) me.pool->retract({later.key}, me.now);
  CHECK(wait(kLongEnough) == 0);
  CHECK_THAT(reason(), Contains("backup"));
  if (!only_its_retraction) {
    CHECK(ledger().at(0).way == Way::restored);
    CHECK(ledger().at(0).mark.value_or(Mark()).query == "after the backup");
    retract_latest();
  }
  CHECK(ledger().at(0).state == MarkState::retracted);
  CHECK_FALSE(ledger().at(0).mark.has_value());
  CHECK_THROWS_WITH(take_back(me.profile, *me.pool, Strings{"nonsense"}, me.now), Contains("no mark"));
}

}  // namespace waymark::test
