#include <catch2/catch.hpp>
#include <deque>

#include "support/person.hpp"
#include "trust/own_expertise.hpp"

using namespace waymark;
using namespace waymark::test;

TEST_CASE("the paper's example: 59 finds in 1,254 pages weigh 21.25") {
  CHECK(event_weight(59, 1254) == Approx(21.25).margin(0.005));
  CHECK(competence({.pages = 1254, .finds = 59}) == Approx(0.5 / 5));
}

TEST_CASE("past performance is the mean of Beta(a + 1, b + 1), and counts double") {
  CHECK(past_performance({.successes = 3 + kOneHopAway, .failures = 1}) == 4.5 / 6.5);
  CHECK_FALSE(past_performance({}));
  CHECK(expertise_score({1.0, 0.2, 0.4}) == Approx((2 + 0.2 + 0.4) / 4));
  CHECK(expertise_score({std::nullopt, 0.2, 0.4}) == Approx(0.3));
}

TEST_CASE("rank normalisation silences nobody") {
  CHECK(normalized_ranks(std::vector{0.9}) == std::vector{0.5});
  CHECK(normalized_ranks(std::vector{0.9, 0.1}) == std::vector{0.75, 0.25});
  CHECK(normalized_ranks(std::vector{0.3, 0.3, 0.1, 0.8}) == std::vector{0.5, 0.5, 0.125, 0.875});
}

TEST_CASE("one's own expertise is read from the log") {
  Person me;
  me.find("\"link order\" site:cmake.org", result(4));
  me.now += 24h;
  me.act(me.read(result(1), me.search("pancakes"), 2s), EventType::find);
  me.now += 24h;
  me.search("weather");
  const OwnExpertise own = read_own_expertise(me.profile.db(), default_weights().evidence);
  CHECK(own.sessions == 3);
  CHECK(own.outcomes.successes > 0);
  CHECK(own.outcomes.failures > 0);
  CHECK(own.usual.success == 0.5);
  CHECK(own.usual.seconds == 61);
  CHECK(own.habits.pages == 2);
  CHECK(own.habits.finds == 1);
  CHECK(own.habits.phrases == 1);
  CHECK(own.habits.operators == 1);
  CHECK(own.habits.results_passed == 5);
  CHECK(own.habits.results_skipped == 3);
}

TEST_CASE("a session is the harder for failing, and for more pages, queries, time and links") {
  const std::vector<double> ranked =
      difficulties(std::vector<Effort>{{1, 1, 1, 30, 1}, {1, 5, 3, 400, 2}, {0, 9, 4, 900, 0}});
  CHECK(std::ranges::is_sorted(ranked));
  Outcomes hard;
  Outcomes easy;
  hard.add(1, 1, ranked[2]);
  easy.add(1, 1, ranked[0]);
  CHECK(past_performance(hard) > past_performance(easy));
}

namespace {

// One has tried a good and a bad page for each of these. An honest member found the same; a liar the
// opposite.
struct Team {
  Team() {
    me.found("me");
    honest.join(me, "honest");
    liar.join(me, "liar");
    for (const std::string query : {"alpha", "beta", "gamma", "delta"}) {
      const std::string good = "https://good.example/" + query;
      const std::string bad = "https://bad.example/" + query;
      for (Person* person : {&me, &honest, &liar}) {
        person->find(query, person == &liar ? bad : good);
        person->bounce(query, person == &liar ? good : bad);
      }
    }
    honest.share_with(me);
    liar.share_with(me);
  }
  Person me{1};
  Person honest{2};
  Person liar{3};
};

}  // namespace

TEST_CASE_METHOD(Team, "trust and past performance follow one's own outcomes") {
  CHECK(me.standing_of("honest").trust > 0.75);
  CHECK(me.standing_of("honest").hops == 1);
  CHECK(me.standing_of("liar").trust < 0.2);
  CHECK(me.standing_of("honest").past_performance > 0.75);
  CHECK(me.standing_of("liar").past_performance < 0.25);
  CHECK(me.standing_of("honest").factor == Approx(std::sqrt(1.5)));
  CHECK(me.standing_of("liar").factor == Approx(1 / std::sqrt(1.5)));
}

TEST_CASE_METHOD(Team, "pages are recommended from trusted members, unless one has seen them") {
  honest.find("pancakes", "https://pancakes.example/");
  liar.find("pills", "https://spam.example/");
  honest.share_with(me);
  liar.share_with(me);
  me.standing_of("honest");
  const std::vector<Result> pages = me.profile.ranker().recommend(10);
  REQUIRE(pages.size() == 1);
  CHECK(pages[0].reasons == Strings{"Served honest (team) for “pancakes”"});
  me.open("https://pancakes.example/", "", How::typed);
  CHECK(me.profile.ranker().recommend(10).empty());
}

TEST_CASE_METHOD(Team, "a liar can neither add a page nor bury one") {
  honest.find("link order", result(8));
  liar.bounce("link order", result(8));
  liar.find("link order", "https://spam.example/");
  honest.share_with(me);
  liar.share_with(me);
  CHECK(me.order("link order").front() == result(8));
  CHECK(me.order("link order").size() == 10);
}

TEST_CASE_METHOD(Team, "those whom a liar invites start as low as the liar, and share one voice") {
  std::deque<Person> sybils;
  for (int count = 0; count < 30; ++count) {
    Person& sybil = sybils.emplace_back(100 + count);
    sybil.join(liar, "sybil" + std::to_string(count));
    sybil.find("link order", "https://spam.example/");
    sybil.share_with(liar);
  }
  liar.share_with(me);
  CHECK(me.standing_of("sybil7").trust <= me.standing_of("liar").trust);
  CHECK(me.order("link order") == results());
}

TEST_CASE_METHOD(Team, "boasting of expertise at most doubles a weight") {
  PoolSettings settings = liar.pool->settings();
  settings.levels = {1000, 1000};
  liar.pool->save(settings);
  liar.pool->announce(liar.now);
  lab::exchange(liar.pool->replica(), me.pool->replica());
  CHECK(me.standing_of("liar").score <= 1);
  CHECK(me.standing_of("liar").factor < 2);
}

TEST_CASE("one disagreement silences neither the founder nor those whom the founder invited") {
  Person founder(1);
  Person me(2);
  Person third(3);
  founder.found("founder");
  me.join(founder, "me");
  third.join(founder, "third");
  founder.find("link order", result(5));
  founder.find("bus times", result(6));
  third.find("pancake recipe", result(7));
  me.bounce("link order", result(5));
  third.share_with(founder);
  founder.share_with(me);
  CHECK(me.standing_of("founder").with_me.disagreed > 0);
  CHECK(me.standing_of("third").trust == 0.5);
  CHECK(me.order("bus times").front() == result(6));
  CHECK(me.order("pancake recipe").front() == result(7));
}

TEST_CASE("a page that links to the answer is half a success") {
  Person me(1);
  Person other(2);
  me.found("me");
  other.join(me, "other");
  Person direct(3);
  direct.join(me, "direct");
  for (const std::string query : {"alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"}) {
    me.now += 24h;
    const std::string answer = "https://answer.example/" + query;
    const std::string signpost = "https://signpost.example/" + query;
    me.read(answer, me.read(signpost, me.search(query), 3s), 200s);
    other.find(query, signpost);
    direct.find(query, answer);
  }
  other.share_with(me);
  direct.share_with(me);
  const auto successes = [&](const std::string& name) {
    const double mean = me.standing_of(name).past_performance.value_or(0);
    return (2 * mean - 1) / (1 - mean);
  };
  CHECK(successes("other") == Approx(kOneHopAway * successes("direct")));
}
