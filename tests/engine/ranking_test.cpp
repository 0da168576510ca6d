#include <catch2/catch.hpp>
#include <random>

#include "activity/corrections.hpp"
#include "ranking/query_matcher.hpp"
#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

struct Pair {
  Pair() {
    me.found("me");
    other.join(me, "other");
  }
  Person me{1};
  Person other{2};
};

std::ptrdiff_t added(const std::vector<Result>& ranked) {
  return std::ranges::count(ranked, true, &Result::added);
}

}  // namespace

TEST_CASE("without evidence the engine's order stands, each URL once and as given") {
  Person me;
  me.find("pancake recipe", result(7));
  CHECK(me.order("link order") == results());
  CHECK(me.order("") == results());
  CHECK(me.order("link order", {"b", "HTTP://A.example/?utm_source=x", "b"}) ==
        Strings{"b", "HTTP://A.example/?utm_source=x"});
}

TEST_CASE("alone, the page that served comes back on top") {
  Person me;
  me.find("cmake link order", result(10));
  const Result top = me.rank("link order in cmake").front();
  CHECK(top.url == result(10));
  CHECK(top.reasons == Strings{"You found this useful for “cmake link order”"});
}

TEST_CASE_METHOD(Pair, "a pool of two works from its first mark, for a query in other words") {
  other.find("cmake static library undefined reference", result(10));
  other.bounce("cmake static library undefined reference", result(1));
  other.share_with(me);
  const std::vector<Result> ranked = me.rank("why undefined references when linking");
  CHECK(ranked.front().url == result(10));
  CHECK(ranked.front().reasons ==
        Strings{"Served other (team) for “cmake static library undefined reference”"});
  CHECK(me.order("static library undefined reference").back() == result(1));
  CHECK(me.order("public library opening hours in london") == results());
}

TEST_CASE_METHOD(Pair, "a result matches its mark under another spelling of the URL") {
  other.find("link order", "http://www.notes.example/page/");
  other.share_with(me);
  const std::string given = "https://notes.example/page?utm_source=engine#part";
  CHECK(me.order("link order", {result(1), given}) == Strings{given, result(1)});
}

TEST_CASE_METHOD(Pair, "at most three pages are added, and only for much the same query") {
  for (int page = 0; page < 5; ++page)
    other.find("cmake link order", "https://missing.example/" + std::to_string(page));
  other.share_with(me);
  CHECK(added(me.rank("cmake link order")) == 3);
  CHECK(me.rank("cmake link order").size() == 13);
  CHECK(added(me.rank("cmake install prefix")) == 0);
}

TEST_CASE("a page is not added against an operator or a block, and comes low when a word differs") {
  Person me;
  const std::string page = "https://missing.example/";
  me.find("jaguar car", page);
  me.find("best pizza restaurant london", page + "pizza");
  CHECK(me.order("jaguar car").front() == page);
  CHECK(me.order("jaguar -car") == results());
  CHECK(me.order("jaguar") == results());
  CHECK(me.order("jaguar car site:r1.example") == results());
  CHECK(me.order("best pizza restaurant paris", results(5)).back() == page + "pizza");
  me.profile.set_blocked("missing.example", true);
  CHECK(me.order("jaguar car") == results());
}

TEST_CASE_METHOD(Pair, "members who share a name are told apart") {
  Person impostor(3);
  impostor.join(me, "other");
  impostor.find("link order", result(9));
  impostor.share_with(me);
  CHECK_THAT(me.rank("link order").front().reasons.at(0),
             Catch::Matchers::StartsWith("Served other #" + member_id(impostor.pool->member()).substr(0, 6)));
}

TEST_CASE_METHOD(Pair, "one click of unknown length adds no page") {
  other.source.imported = true;
  other.open("https://missing.example/", other.search("link order"));
  other.share_with(me);
  CHECK(added(me.rank("link order")) == 0);
  CHECK(me.rank("link order", {result(1), "https://missing.example/"}).back().reasons.size() == 1);
}

TEST_CASE_METHOD(Pair, "repeating a mark gains nothing") {
  const auto repeat = [&](int times) {
    for (int count = 0; count < times; ++count) {
      other.pool->publish(
          {other.pool->seal_mark({"link order", url(result(9)), "", 80}, day_of(me.now), me.now)});
    }
    other.share_with(me);
    return me.rank("link order").front().score;
  };
  const double once = repeat(1);
  CHECK(repeat(50) == Approx(once));
}

TEST_CASE_METHOD(Pair, "marks fade, and expire after two years") {
  other.find("link order", result(9));
  other.share_with(me);
  me.now = other.now;
  const double fresh = me.rank("link order").front().score;
  me.now += std::chrono::days(700);
  CHECK(me.order("link order").front() == result(9));
  CHECK(me.rank("link order").front().score < fresh);
  me.now += std::chrono::days(31);
  CHECK(me.order("link order") == results());
}

TEST_CASE_METHOD(Pair, "one's own outcome outweighs a colleague's, and one's shared mark counts once") {
  me.find("link order", result(5));
  const double alone = me.rank("link order").front().score;
  me.share_with(other);
  CHECK(me.rank("link order").front().score == alone);
  other.bounce("link order", result(5));
  other.share_with(me);
  CHECK(me.order("link order").front() == result(5));
}

TEST_CASE_METHOD(Pair, "the session's earlier query, and queries that led to the same page, widen a match") {
  other.find("tabby kitten adoption", result(8));
  other.share_with(me);
  me.now = other.now;
  const auto score_of = [&](const std::string& query, const std::string& page) {
    const std::vector<Result> ranked = me.rank(query);
    return std::ranges::find(ranked, page, &Result::url)->score;
  };
  const double cold = score_of("kitten prices", result(8));
  me.search("tabby kitten adoption");
  CHECK(score_of("kitten prices", result(8)) > cold);
  me.now += 24h;
  CHECK(score_of("kitten prices", result(8)) <= cold);

  other.find("automobile repair", result(9));
  other.find("automobile repair", result(10));
  other.share_with(me);
  const double apart = score_of("car mechanic", result(10));
  other.find("car mechanic", result(9));
  other.share_with(me);
  CHECK(score_of("car mechanic", result(10)) > apart);
}

TEST_CASE_METHOD(Pair, "a result that is worded like the page that served rises, and says so") {
  other.pool->publish({other.pool->seal_mark(
      {"jaguar", url("https://cats.example/"), "Rainforest predator habitat", 80}, day_of(kStart), kStart)});
  other.share_with(me);
  me.standing_of("other");
  const std::vector<Result> ranked = me.profile.ranker().rank(
      "jaguar site:example",
      {{result(1), "Jaguar dealers"}, {result(2), "Jaguar", "A predator of the rainforest"}}, kStart);
  CHECK(ranked.at(0).url == result(2));
  CHECK(ranked.at(0).reasons == Strings{"Worded like pages that served similar searches"});
  CHECK(ranked.at(1).reasons.empty());
}

TEST_CASE_METHOD(Pair, "a rule overrides evidence, and a vote overrides both") {
  other.find("link order", result(5));
  other.find("link order", "https://missing.example/");
  other.share_with(me);
  const auto rule = [&](const std::string& site, Preference preference) {
    set_preference(me.profile.db(), site, preference);
    me.profile.follow_rules();
  };
  const auto vote = [&](const std::string& page, const std::string& query, int value) {
    me.now += 1s;
    me.profile.correct(vote_on(me.profile.db(), url(page), query, value, me.now, me.profile.random()));
  };
  rule("r9.example", Preference::pin);
  rule("r5.example", Preference::block);
  rule("missing.example", Preference::block);
  rule("r1.example", Preference::lower);
  rule("r4.example", Preference::raise);
  CHECK(me.order("link order") == Strings{result(9), result(4), result(2), result(3), result(6), result(7),
                                          result(8), result(10), result(1), result(5)});
  CHECK_THROWS_WITH(vote(result(5), "", 1), Catch::Matchers::Contains("--query"));
  vote(result(5), "link order", 1);
  vote(result(9), "link order", -1);
  CHECK(me.rank("link order").front().reasons.at(1) == "You voted this up for “link order”");
  CHECK(me.order("link order").back() == result(9));
  CHECK(me.order("pancakes").front() == result(9));
  vote(result(9), "", 0);
  CHECK(me.profile.db().count("SELECT count(*) FROM own_marks WHERE url = ?", result(9)) == 0);
  CHECK(me.order("link order").at(1) == result(9));
}

TEST_CASE_METHOD(Pair, "titles lift nothing over the page that served, nor a page for another need") {
  for (const auto& [query, page] :
       {std::pair{"cmake link order", result(3)}, {"python read csv file", result(99)}}) {
    other.pool->publish({other.pool->seal_mark(
        {query, url(page), "Static archives explained - Stack Overflow", 75}, day_of(kStart), kStart)});
  }
  other.share_with(me);
  me.standing_of("other");
  const auto first_for = [&](const std::string& query) {
    return me.profile.ranker()
        .rank(
            query,
            {{result(1), "Makefiles - Stack Overflow"}, {result(2), "Static archives"}, {result(3), "CMake"}},
            kStart)
        .front()
        .url;
  };
  CHECK(first_for("cmake link order") == result(3));
  CHECK(first_for("python write csv file") != result(99));
}

TEST_CASE("a vote adds a page whatever went before") {
  Person me;
  const std::string page = "https://missing.example/";
  for (int day = 0; day < 4; ++day) me.bounce("link order", page);
  me.profile.correct(vote_on(me.profile.db(), url(page), "", 1, me.now, me.profile.random()));
  CHECK(me.order("link order").front() == page);
}

TEST_CASE("other weights derive one's marks again, and a mistake in them is named") {
  Person me;
  const std::string search = me.search("link order");
  me.read(result(1), search, 20s);
  const int usual = me.weight(search, result(1));
  me.profile.set_weights(parse_weights("\xEF\xBB\xBF[evidence]\r\nneutral_seconds = 5\r\n"));
  CHECK(me.weight(search, result(1)) > usual);
  me.profile.set_weights(default_weights());
  CHECK(me.weight(search, result(1)) == usual);
  CHECK_THROWS_WITH(parse_weights("[trust]\nhops = 4"), "line 2: trust.hops must be a number from 1 to 3");
  CHECK_THROWS_WITH(parse_weights("[trust]\nhop = 1"), "line 2: there is no weight trust.hop");
  CHECK_THROWS_WITH(parse_weights("\n[trust"), Catch::Matchers::StartsWith("line 2"));
}

TEST_CASE("pruned matching equals exhaustive matching, through additions and removals") {
  std::mt19937 random(GENERATE(range(0, 20)));
  const auto some_terms = [&] {
    std::set<Term> terms;
    // Few words, some far more common than others, and many that share a bit of the sketch.
    for (auto count = 1 + random() % 6; count > 0; --count)
      terms.insert(static_cast<Term>(random() % (1 + random() % 40)) * 8);
    return Terms(terms.begin(), terms.end());
  };
  MarkIndex index;
  std::map<std::int64_t, Terms> model;
  for (std::int64_t row = 0; row < 600; ++row) {
    index.add(PageKey{row % 50}, model[row] = some_terms(),
              {.row = static_cast<std::uint32_t>(row), .weight = 50});
    if (const auto gone = static_cast<std::int64_t>(random() % (row + 1)); random() % 3 == 0) {
      index.remove(PageKey{gone % 50}, AuthorId::self, gone);
      model.erase(gone);
    }
  }
  std::set<QueryRef> all;
  std::size_t marks = 0;
  index.each_page([&](PageKey /*key*/, std::span<const IndexedMark> page) {
    for (const IndexedMark& mark : page) {
      REQUIRE(index.terms_of(mark.query) == model.at(mark.row));
      all.insert(mark.query);
      ++marks;
    }
  });
  REQUIRE(marks == model.size());
  REQUIRE(index.query_count() == all.size());

  for (int round = 0; round < 30; ++round) {
    const QueryMatcher matcher(index, some_terms());
    const double least = 0.3 + static_cast<double>(random() % 8) / 10;
    std::vector<QueryRef> expected;
    std::ranges::copy_if(all, std::back_inserter(expected),
                         [&](QueryRef id) { return matcher.similarity(id) >= least; });
    std::vector<QueryRef> found;
    for (const SimilarQuery& similar : matcher.queries_within(least)) found.push_back(similar.query);
    std::ranges::sort(found);
    REQUIRE(found == expected);
  }
}
