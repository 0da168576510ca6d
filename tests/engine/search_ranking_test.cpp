#include <catch2/catch.hpp>
#include <numbers>

#include "support/shelf.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

// Whether the first page wins by its score, with either stored first.
bool beats(const ShelfPage& better, const ShelfPage& worse, const char* query) {
  return std::ranges::all_of(std::array{false, true}, [&](bool late) {
    Shelf shelf;
    if (late) shelf.add(worse);
    const PageId id = shelf.add(better);
    if (!late) shelf.add(worse);
    shelf.follow();
    const std::vector<Hit>& hits = shelf.find({query}).hits();
    return hits.size() == 2 && hits[0].facts->id == id && hits[0].score > hits[1].score;
  });
}

}  // namespace

// After Robertson and Zaragoza (2009) with Lucene's idf, Zhai and Lafferty (2001), and Amati (2003) as in
// Terrier.
TEST_CASE("each model scores as its published formula does", "[search]") {
  using std::log2;
  const double pages = 1000;
  const double mean = 100;
  const double with_term = 20;
  const double total = 50;
  const double tf = 3;
  const double length = 128;
  const auto score = [&](Model model) {
    return TermScorer(model, {pages, pages * mean}, {with_term, total}, 1)
        .score(3, length_factors(model, mean)[norm_of(128)]);
  };

  const double robertson = tf / (tf + 1.2 * (0.25 + 0.75 * length / mean));
  CHECK(score(Model::tfidf) == Approx(1.2 * robertson * log2(pages / with_term + 1)));
  CHECK(score(Model::bm25) ==
        Approx(2.2 * robertson * std::log(1 + (pages - with_term + 0.5) / (with_term + 0.5))));
  CHECK(score(Model::dirichlet) ==
        Approx(std::log(1 + tf / (1000 * total / (pages * mean))) + std::log(1000 / (length + 1000))));

  const double tfn = tf * log2(1 + 2 * mean / length);
  const double tfne = tf * std::log(1 + 2 * mean / length);
  const double expected = pages * (1 - std::pow((pages - 1) / pages, total));
  const auto bernoulli = [&](double frequency) { return (total + 1) / (with_term * (frequency + 1)); };
  CHECK(score(Model::inl2) == Approx(tfn / (tfn + 1) * log2((pages + 1) / (with_term + 0.5))));
  CHECK(score(Model::in_expb2) == Approx(bernoulli(tfn) * tfn * log2((pages + 1) / (expected + 0.5))));
  CHECK(score(Model::in_expc2) == Approx(bernoulli(tfne) * tfne * log2((pages + 1) / (expected + 0.5))));

  const auto stirling = [](double n, double m) { return (m + 0.5) * log2(n / m) + (n - m) * log2(n); };
  const double surprise = -log2(pages - 1) - std::numbers::log2e +
                          stirling(pages + total - 1, pages + total - tfn - 2) - stirling(total, total - tfn);
  CHECK(score(Model::bb2) == Approx(bernoulli(tfn) * surprise).epsilon(1e-4));
}

TEST_CASE("a page with more of the query, or more often, comes first", "[search]") {
  CHECK(beats({"", "zebra quagga"}, {"", "zebra okapi"}, "zebra quagga"));
  CHECK(beats({"", "zebra okapi zebra"}, {"", "zebra okapi tapir"}, "zebra"));
  CHECK(beats({"", "zebra"}, {"", "zebra okapi tapir gnu"}, "zebra"));
}

TEST_CASE("a word counts for more in the title", "[search]") {
  CHECK(beats({"zebra", "okapi"}, {"okapi", "zebra"}, "zebra"));
}

TEST_CASE("words count for more when they are close", "[search]") {
  CHECK(beats({"", "link order one two three four"}, {"", "link one two three four order"}, "link order"));
}

TEST_CASE("one's own evidence and recency lift a page, but not over a better match", "[search]") {
  const std::vector last_year{kNow - std::chrono::days(365)};
  CHECK(beats({.text = "zebra", .merit = 3}, {.text = "zebra"}, "zebra"));
  CHECK(beats({.text = "zebra"}, {.text = "zebra", .visits = last_year}, "zebra"));
  CHECK(beats({.text = "zebra quagga", .visits = last_year}, {.text = "zebra okapi", .merit = 10},
              "zebra quagga"));
}

TEST_CASE("recency fades as the days pass, without a change to the pages", "[search]") {
  Shelf shelf;
  shelf.add({.text = "zebra"});
  shelf.follow();
  const float fresh = shelf.find({"zebra"}).hits().at(0).score;
  CHECK(shelf.find({.query = "zebra", .now = kNow + std::chrono::days(90)}).hits().at(0).score < fresh);
}

TEST_CASE("a whole identifier comes before its parts", "[search]") {
  CHECK(beats({"", "ERR_SSL_PROTOCOL"}, {"", "ERR_SSL_PROTOCOL_ERROR"}, "ERR_SSL_PROTOCOL"));
  CHECK(beats({"", "std::vector one"}, {"", "std vector"}, "std::vector"));
}

TEST_CASE("a query without words lists the latest pages first", "[search]") {
  Shelf shelf;
  const PageId old = shelf.add({.visits = {kNow - std::chrono::hours(2)}, .merit = 10});
  const PageId latest = shelf.add({.visits = {kNow - std::chrono::hours(1)}});
  shelf.follow();
  CHECK(shelf.ids({"site:a.example"}) == std::vector{latest, old});
  CHECK(shelf.ids({"after:3h"}) == std::vector{latest, old});
}
